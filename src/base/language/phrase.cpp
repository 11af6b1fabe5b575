#include "base/language/phrase.h"

#include <fmt/args.h>

#include <utility>

namespace gpulab {
namespace {

constexpr std::string_view oneField = "{}";

// Whether the phrase only concatenates its arguments.
bool isJoined(const Phrase& phrase) {
  return phrase.english.size() == phrase.arguments.size() * oneField.size() &&
         phrase.english.find_first_not_of(oneField) == std::string::npos;
}

std::string withBracesDoubled(std::string_view text) {
  std::string format;
  for (char letter : text) format.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return format;
}

}  // namespace

Phrase::Phrase(std::string verbatim) {
  if (verbatim.empty()) return;
  english = oneField;
  arguments.emplace_back(std::move(verbatim));
}

const std::string* Phrase::verbatim() const {
  return english == oneField && arguments.size() == 1 ? std::get_if<std::string>(arguments.data()) : nullptr;
}

std::string Phrase::text() const try {
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  for (const Argument& argument : arguments) {
    std::visit([&](const auto& value) { values.push_back(value); }, argument);
  }
  if (isCount) return trCount(fmt::vformat(oneField, values), english);
  return isJoined(*this) ? fmt::vformat(english, values) : formatTranslated(english, values, chinese);
} catch (const fmt::format_error&) {
  return english;  // A stored phrase may have been damaged.
}

Phrase& Phrase::operator+=(const Phrase& more) {
  if (more.empty()) return *this;
  if (empty()) return *this = more;
  if (!isJoined(*this)) *this = phraseOf(oneField, {*this});
  english += oneField;
  arguments.emplace_back(more);
  return *this;
}

bool Phrase::operator==(const Phrase& other) const {
  return english == other.english && arguments == other.arguments && isCount == other.isCount;
}

Phrase phraseOf(std::string_view english, std::vector<Phrase::Argument> arguments) {
  Phrase made;
  made.english = english;
  made.arguments = std::move(arguments);
  return made;
}

Phrase phraseInBothLanguages(std::string_view english, std::string_view chinese) {
  Phrase made = phraseOf(withBracesDoubled(english));
  made.chinese = withBracesDoubled(chinese);
  return made;
}

Phrase countOf(std::uint64_t count, std::string_view noun) {
  Phrase made = phraseOf(noun, {count});
  made.isCount = true;
  return made;
}

}  // namespace gpulab
