#include "base/language/language.h"

#include <fmt/format.h>

#include <cstdlib>

namespace gpulab {
namespace {

constexpr const char* languageVariable = "GPULAB_LANG";

std::string languageOfEnvironment() {
  for (const char* variable : {languageVariable, "LC_ALL", "LC_MESSAGES", "LANG"}) {
    const char* locale = std::getenv(variable);
    if (locale != nullptr && *locale != '\0') return std::string_view(locale).starts_with("zh") ? "zh" : "en";
  }
  return "en";
}

// These two are never destroyed, since the simulator reports leaks while the program exits.
std::string& currentLanguage() {
  static auto* name = new std::string(languageOfEnvironment());
  return *name;
}

Translations& catalogue() {
  static constexpr const char* pairs[][2] = {
#include "zh.inc"
  };
  static Translations* all = [] {
    auto* made = new Translations;
    for (const auto& pair : pairs) made->emplace(pair[0], pair[1]);
    return made;
  }();
  return *all;
}

// Chinese text has a space next to a number or a Latin name, but none between Chinese characters. So the argument
// decides whether the space next to a field stays. Until then, we mark that space with a Unicode noncharacter.
constexpr std::string_view spaceMark = "\uFDD0";

std::string withSpacesMarked(std::string_view format) {
  std::string marked;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const bool besideField = format.substr(at).starts_with(" {") || (at > 0 && format.substr(at - 1, 2) == "} ");
    marked += besideField ? spaceMark : format.substr(at, 1);
  }
  return marked;
}

std::string withSpacesSettled(std::string text) {
  const auto isWide = [&](std::size_t at) { return at < text.size() && static_cast<unsigned char>(text[at]) >= 0x80; };
  for (std::size_t at = text.find(spaceMark); at != std::string::npos; at = text.find(spaceMark, at)) {
    const bool afterBracket = std::string_view(text).substr(0, at).ends_with("）");
    const bool joins = afterBracket || (isWide(at - 1) && isWide(at + spaceMark.size()));
    text.replace(at, spaceMark.size(), joins ? "" : " ");
  }
  return text;
}

}  // namespace

const std::string& language() { return currentLanguage(); }

void setLanguage(const std::string& name) {
  currentLanguage() = name;
  setenv(languageVariable, name.c_str(), 1);
}

void addTranslations(const Translations& more) {
  for (const auto& [english, chinese] : more) catalogue()[english] = chinese;
}

const Translations& chineseTranslations() { return catalogue(); }

std::string translated(std::string_view english) {
  if (language() != "zh") return std::string(english);
  auto found = catalogue().find(english);
  return found == catalogue().end() || found->second.empty() ? std::string(english) : found->second;
}

std::string formatTranslated(fmt::string_view english, fmt::format_args arguments, std::string_view ownChinese) {
  try {
    if (language() != "zh") return fmt::vformat(english, arguments);
    const std::string chinese =
        ownChinese.empty() ? translated({english.data(), english.size()}) : std::string(ownChinese);
    return withSpacesSettled(fmt::vformat(withSpacesMarked(chinese), arguments));
  } catch (const fmt::format_error&) {
    return fmt::vformat(english, arguments);  // A bad translation must not hide the message.
  }
}

std::string trCount(std::string_view number, std::string_view noun) {
  const std::string format = fmt::format("{{}} {}", noun);
  if (translated(format) != format) return formatTranslated(format, fmt::make_format_args(number));
  const char* ending = number == "1" ? "" : noun.ends_with("ch") || noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", number, noun, ending);
}

}  // namespace gpulab
