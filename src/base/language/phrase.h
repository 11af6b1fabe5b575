// A message that is stored as a format string and arguments, and translated only when it is shown. Use it for text that
// is stored or sent to another process, such as a finding. Use tr() for text that is printed at once.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/language/language.h"

namespace gpulab {

class Phrase {
 public:
  using Argument = std::variant<std::string, std::int64_t, std::uint64_t, double, Phrase>;

  Phrase() = default;
  // Text that is the same in every language, such as a name or a program's output.
  Phrase(std::string verbatim);                                    // NOLINT: implicit.
  Phrase(const char* verbatim) : Phrase(std::string(verbatim)) {}  // NOLINT: implicit.

  // In the current language.
  std::string text() const;
  bool empty() const { return english.empty(); }
  // Null unless the phrase is verbatim text.
  const std::string* verbatim() const;

  Phrase& operator+=(const Phrase& more);
  friend Phrase operator+(Phrase start, const Phrase& more) { return start += more; }
  bool operator==(const Phrase& other) const;

  auto fields() { return std::tie(english, chinese, arguments, isCount); }

  std::string english;  // A format, as fmt::format takes it.
  std::string chinese;  // Empty if our own catalogue has the translation.
  std::vector<Argument> arguments;
  bool isCount = false;  // If set, the English noun gets a plural ending when needed.
};

template <typename Value>
Phrase::Argument asPhraseArgument(const Value& value) {
  if constexpr (std::is_same_v<Value, Phrase> || std::is_same_v<Value, double>) {
    return value;
  } else if constexpr (std::is_floating_point_v<Value>) {
    return std::strtod(fmt::to_string(value).c_str(), nullptr);  // So that 0.1f is shown as 0.1.
  } else if constexpr (!std::is_integral_v<Value> || std::is_same_v<Value, bool> || std::is_same_v<Value, char>) {
    return fmt::format("{}", value);
  } else {
    return static_cast<std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t>>(value);
  }
}

// For a format that was marked with translatable() elsewhere.
Phrase phraseOf(std::string_view english, std::vector<Phrase::Argument> arguments = {});

// As tr(), but it keeps the format and the arguments.
template <typename... Arguments>
Phrase phrase(fmt::format_string<const Arguments&...> english, const Arguments&... arguments) {
  const fmt::string_view format = english;
  return phraseOf({format.data(), format.size()}, {asPhraseArgument(arguments)...});
}

// Text that comes with its own translation, as from a lab.toml. Neither is a format.
Phrase phraseInBothLanguages(std::string_view english, std::string_view chinese);

// "3 bytes", "1 byte". The catalogue has the noun as "{} byte".
Phrase countOf(std::uint64_t count, std::string_view noun);

}  // namespace gpulab

template <>
struct fmt::formatter<gpulab::Phrase> : fmt::formatter<fmt::string_view> {
  auto format(const gpulab::Phrase& phrase, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>(*this).format(phrase.text(), context);
  }
};
