#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace gpulab::report {

// A piece of markup. A string can enter it only as an argument of html(), which escapes it.
// So source text and names cannot become tags.
class Html {
 public:
  Html() = default;

  // For markup and styles that are part of gpulab itself.
  static Html trusted(std::string_view markup) { return Html(std::string(markup)); }

  Html& operator+=(const Html& other) {
    markup_ += other.markup_;
    return *this;
  }
  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

 private:
  explicit Html(std::string markup) : markup_(std::move(markup)) {}

  std::string markup_;
};

std::string escaped(std::string_view text);

template <class Value>
std::string asMarkup(const Value& value) {
  if constexpr (std::is_same_v<Value, Html>) {
    return value.markup();
  } else if constexpr (std::is_floating_point_v<Value>) {
    return fmt::format("{:.1f}", value);
  } else if constexpr (std::is_integral_v<Value>) {
    return std::to_string(value);
  } else {
    return escaped(value);
  }
}

template <class... Values>
Html html(fmt::format_string<decltype(asMarkup(std::declval<Values>()))...> pattern, const Values&... values) {
  return Html::trusted(fmt::format(pattern, asMarkup(values)...));
}

// A sentence, with what it has between backticks set as code.
Html prose(std::string_view text);

// A line of C++, with its keywords, numbers, strings and comment coloured.
Html highlighted(std::string_view code);

}  // namespace gpulab::report
