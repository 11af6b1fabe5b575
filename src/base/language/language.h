// Messages in the reader's language. Code says them in English, through tr(); the files in zh/ have the Chinese.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>

namespace gpulab {

using Translations = std::map<std::string, std::string, std::less<>>;

// "en" or "zh". A process starts with that of GPULAB_LANG, or else of the locale.
const std::string& language();

// Also for the processes that this one starts.
void setLanguage(const std::string& name);

// Into Chinese, on top of our own: a lab brings those of its test.
void addTranslations(const Translations& more);
const Translations& chineseTranslations();

// For text that is not a format. Without a translation, the text itself.
std::string translated(std::string_view english);

// `ownChinese`, if it is given, takes the place of the catalogue's translation.
std::string formatTranslated(fmt::string_view english, fmt::format_args arguments, std::string_view ownChinese = {});

// As fmt::format. Give it whole sentences, as literals: a translation may need the arguments in another order.
template <typename... Arguments>
std::string tr(fmt::format_string<const Arguments&...> english, const Arguments&... arguments) {
  return formatTranslated(english, fmt::make_format_args(arguments...));
}

// "1 sector", "2 sectors", "2 launches". The catalogue has the noun as "{} sector", for its measure word.
std::string trCount(std::string_view number, std::string_view noun);

// Marks a literal that is passed to translated() later, so that the test of the catalogue sees it.
constexpr const char* translatable(const char* english) { return english; }

}  // namespace gpulab
