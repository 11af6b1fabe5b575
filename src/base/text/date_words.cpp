#include "base/text/date_words.h"

#include <unicode/coll.h>
#include <unicode/dtfmtsym.h>
#include <unicode/locid.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/text/words.h"

namespace gpulab {
namespace {

using Words = std::vector<std::string>;

struct DateWords {
  std::set<std::pair<Words, int>> months;
  std::set<Words> weekdays;
  std::map<std::string, HalfOfDay> halvesOfDay;

  bool operator==(const DateWords&) const = default;
};

std::string asUtf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

DateWords dateWordsOf(const icu::Locale& locale) {
  using Symbols = icu::DateFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(locale, "gregorian", status);
  DateWords words;
  std::int32_t count = 0;
  for (auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
    for (auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
      const icu::UnicodeString* names = symbols.getMonths(count, context, width);
      for (int i = 0; i < count; ++i) words.months.emplace(wordsOf(asUtf8(names[i])), i + 1);
      names = symbols.getWeekdays(count, context, width);
      for (int i = 0; i < count; ++i) words.weekdays.insert(wordsOf(asUtf8(names[i])));
    }
  }
  const icu::UnicodeString* halves = symbols.getAmPmStrings(count);
  for (int i = 0; i < count; ++i) words.halvesOfDay.emplace(squeezed(asUtf8(halves[i])), static_cast<HalfOfDay>(i));
  return words;
}

// English comes first. We use only the widely written languages, for which ICU has a collator. With all of ICU's
// languages, nearly every short word would be the name of some month.
const std::vector<DateWords>& allDateWords() {
  static const std::vector<DateWords> all = [] {
    std::vector<DateWords> languages = {dateWordsOf(icu::Locale::getEnglish())};
    std::int32_t count = 0;
    const icu::Locale* locales = icu::Collator::getAvailableLocales(count);
    for (const icu::Locale& locale : std::span(locales, count)) {
      if (DateWords words = dateWordsOf(locale); words != languages.back()) languages.push_back(std::move(words));
    }
    return languages;
  }();
  return all;
}

bool hasAllOf(const Words& words, const Words& name) {
  return !name.empty() && std::ranges::all_of(name, [&](auto& word) { return std::ranges::count(words, word) > 0; });
}

// Finds one language's month names in `words`.
// The first set has those found together with a weekday, and the second set has the others.
std::pair<std::set<int>, std::set<int>> monthsFound(const DateWords& language, const Words& words) {
  std::pair<std::set<int>, std::set<int>> found;
  for (const auto& month : language.months) {
    if (!hasAllOf(words, month.first)) continue;
    bool hasWeekday = std::ranges::any_of(
        language.weekdays, [&](const Words& weekday) { return weekday != month.first && hasAllOf(words, weekday); });
    (hasWeekday ? found.first : found.second).insert(month.second);
  }
  return found;
}

}  // namespace

std::optional<int> monthNamedIn(std::string_view text) {
  const Words words = wordsOf(text);
  std::set<int> withWeekday, alone;
  for (const DateWords& language : allDateWords()) {
    auto [sure, others] = monthsFound(language, words);
    // "Mar" and "Sep" mean other months in some languages. If the text has no other word, we assume English.
    bool isEnglish = &language == &allDateWords().front();
    if (isEnglish && sure.size() == 1) return *sure.begin();
    if (isEnglish && words.size() == 1 && others.size() == 1) return *others.begin();
    withWeekday.merge(sure);
    alone.merge(others);
  }
  const std::set<int>& months = withWeekday.empty() ? alone : withWeekday;
  return months.size() == 1 ? std::optional(*months.begin()) : std::nullopt;
}

std::optional<HalfOfDay> halfOfDayNamed(std::string_view text) {
  const std::string name = squeezed(text);
  std::set<HalfOfDay> halves;
  for (const DateWords& language : allDateWords()) {
    auto found = language.halvesOfDay.find(name);
    if (found == language.halvesOfDay.end()) continue;
    if (&language == &allDateWords().front()) return found->second;
    halves.insert(found->second);
  }
  return halves.size() == 1 ? std::optional(*halves.begin()) : std::nullopt;
}

}  // namespace gpulab
