#include "language/language.h"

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

std::string formatTranslated(fmt::string_view english, fmt::format_args arguments) {
  try {
    return fmt::vformat(translated({english.data(), english.size()}), arguments);
  } catch (const fmt::format_error&) {
    return fmt::vformat(english, arguments);  // A slip in a translation must not hide the message.
  }
}

}  // namespace gpulab
