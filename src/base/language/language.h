// Translates messages into the user's language. The code passes English text to tr(), and zh/ has the Chinese.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>

namespace gpulab {

using Translations = std::map<std::string, std::string, std::less<>>;

// Returns "en" or "zh". The initial value comes from GPULAB_LANG, or else from the locale.
const std::string& language();

// Child processes inherit the new language.
void setLanguage(const std::string& name);

// Adds Chinese translations to the built-in catalogue. A lab uses this for its test's messages.
void addTranslations(const Translations& more);
const Translations& chineseTranslations();

// Translates text that is not a format string. Returns the text itself if it has no translation.
std::string translated(std::string_view english);

// `ownChinese`, if it is given, takes the place of the catalogue's translation.
std::string formatTranslated(fmt::string_view english, fmt::format_args arguments, std::string_view ownChinese = {});

// Translates a format string and formats it like fmt::format. Pass whole sentences as literals, because a translation
// may need the arguments in another order.
template <typename... Arguments>
std::string tr(fmt::format_string<const Arguments&...> english, const Arguments&... arguments) {
  return formatTranslated(english, fmt::make_format_args(arguments...));
}

// "1 sector", "2 sectors", "2 launches". The catalogue's key is "{} sector", because Chinese needs a measure word
// between the number and the noun.
std::string trCount(std::string_view number, std::string_view noun);

// Marks a literal that is passed to translated() later, so that the test of the catalogue sees it.
constexpr const char* translatable(const char* english) { return english; }

}  // namespace gpulab
