#include "classroom/model/written_time.h"

#include <algorithm>
#include <regex>
#include <set>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/text/date_words.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

namespace chrono = std::chrono;

constexpr int firstYear = 1990, lastYear = 2200;
constexpr size_t longestDate = 200;

struct Clock {
  int hour, minute;
  std::optional<int> second;
};

// A text cut into its date, its time of day and what follows that.
struct Pieces {
  std::string date{};
  std::optional<Clock> clock{};
  std::string rest{};
};

[[noreturn]] void failToRead(const std::string& text) {
  throw Error(tr("`{}` is not a date and time; write it as 2027-03-14 23:59", text));
}

Pieces piecesOf(const std::string& text) {
  // The patterns match, in order: 9:05, 9h05 or 9时05分; 9.05, but only after the year; and 9 PM.
  static const std::regex patterns[] = {
      std::regex(R"((|.*?[^\d:+])(\d\d?)(?::|h|时|時)([0-5]\d)(?:分|:([0-5]\d)(?:[.,]\d+)?)?((?!\d).*))"),
      std::regex(R"((.*\d{4}\D* )(\d\d?)\.([0-5]\d)(?:\.([0-5]\d))?((?![\d.]).*))"),
      std::regex(R"((.* )(\d\d?)()() ?([ap]\.?m\b.*))")};
  std::string lower = stripped(lowerCase(text));
  if (lower.size() > longestDate) return {};
  for (const std::regex& pattern : patterns) {
    std::smatch parts;
    if (!std::regex_match(lower, parts, pattern)) continue;
    Clock clock{std::stoi(parts[2]), parts.length(3) > 0 ? std::stoi(parts[3]) : 0, std::nullopt};
    if (parts.length(4) > 0) clock.second = std::stoi(parts[4]);
    return {stripped(parts.str(1)), clock, stripped(parts.str(5))};
  }
  return {lower};
}

// Removes a word such as "PM" from the start of `rest`. Chinese, Japanese and Korean put this word before the time,
// where it is the last two characters of `date`.
std::optional<HalfOfDay> takeHalfOfDay(Pieces& pieces) {
  constexpr size_t twoCharacters = 6;
  for (size_t end : {pieces.rest.size(), pieces.rest.find(' ')}) {
    std::string word = pieces.rest.substr(0, end);
    if (std::optional<HalfOfDay> half = word.empty() || TimeZone::named(word) ? std::nullopt : halfOfDayNamed(word)) {
      pieces.rest = stripped(pieces.rest.substr(word.size()));
      return half;
    }
  }
  std::string last = pieces.date.substr(pieces.date.size() - std::min(pieces.date.size(), twoCharacters));
  return !last.empty() && static_cast<unsigned char>(last[0]) >= 0xE0 ? halfOfDayNamed(last) : std::nullopt;
}

std::vector<int> numbersIn(const std::string& date) {
  static const std::regex number(R"(\d{1,9})");
  std::vector<int> numbers;
  for (std::sregex_iterator next(date.begin(), date.end(), number), end; next != end; ++next) {
    numbers.push_back(std::stoi(next->str()));
  }
  return numbers;
}

bool isNear(chrono::local_days day, const DateContext& context) {
  return context.near && chrono::abs(day.time_since_epoch() - context.near->time_since_epoch()) < chrono::years(1);
}

// Returns two days if the order of day and month is ambiguous.
std::set<chrono::local_days> daysMeant(std::string date, const DateContext& context) {
  std::set<chrono::local_days> days;
  auto add = [&](int year, int month, int day) {
    bool isShort = year < 100;
    if (isShort) year += 2000;
    if (year < firstYear || year > lastYear || month > 12 || day > 31) return;
    chrono::year_month_day meant = chrono::year(year) / month / day;
    if (meant.ok() && (!isShort || isNear(chrono::local_days(meant), context))) days.emplace(meant);
  };
  std::vector<int> numbers = numbersIn(date);
  if (numbers.size() == 1) add(numbers[0] / 10000, numbers[0] / 100 % 100, numbers[0] % 100);
  if (numbers.size() == 2) {
    std::ranges::replace_if(
        date, [](char letter) { return letter >= '0' && letter <= '9'; }, ' ');
    if (numbers[0] >= firstYear) std::swap(numbers[0], numbers[1]);
    if (std::optional<int> month = monthNamedIn(date)) add(numbers[1], *month, numbers[0]);
  }
  if (numbers.size() != 3) return days;
  if (numbers[0] >= firstYear) add(numbers[0], numbers[1], numbers[2]);
  if (context.order != DateOrder::monthFirst) add(numbers[2], numbers[1], numbers[0]);
  if (context.order != DateOrder::dayFirst) add(numbers[2], numbers[0], numbers[1]);
  return days;
}

// A spreadsheet keeps a date as the days since 30 December 1899, and saves that if the cell has lost its format.
std::optional<std::string> dateOfDayNumber(std::string text, const DateContext& context) {
  static const std::regex pattern(R"(\d{5}([.,]\d{1,20})?)");
  if (text.size() > longestDate || !std::regex_match(text, pattern)) return std::nullopt;
  std::ranges::replace(text, ',', '.');
  Time time = chrono::sys_days(chrono::year(1899) / 12 / 30) +
              chrono::round<chrono::minutes>(chrono::duration<double, chrono::days::period>(std::stod(text)));
  if (!isNear(chrono::local_days(chrono::floor<chrono::days>(time.time_since_epoch())), context)) return std::nullopt;
  std::string shown = TimeZone().show(time);
  return shown.substr(0, text.find('.') == std::string::npos ? shown.find(' ') : shown.rfind(' '));
}

// The first and the last time of day that may be meant.
std::pair<chrono::seconds, chrono::seconds> timesOfDay(Pieces& pieces, TimeOf what, const std::string& text) {
  constexpr chrono::seconds endOfDay = chrono::days(1) - chrono::seconds(1);
  if (!pieces.clock) return {what == TimeOf::deadline ? endOfDay : chrono::seconds(0), endOfDay};
  auto [hour, minute, second] = *pieces.clock;
  std::optional<HalfOfDay> half = takeHalfOfDay(pieces);
  if (hour > 24 || (hour == 24 && minute > 0) || (half == HalfOfDay::morning && hour > 12)) failToRead(text);
  if (half) hour = hour % 12 + (half == HalfOfDay::afternoon ? 12 : 0);
  chrono::seconds time = chrono::hours(hour) + chrono::minutes(minute) +
                         chrono::seconds(second.value_or(what == TimeOf::deadline ? 59 : 0));
  return {time, time};
}

TimeZone zoneOf(const std::string& name, const DateContext& context, const std::string& text) {
  std::optional<TimeZone> zone = name.empty() ? context.zone : TimeZone::named(name);
  if (zone) return *zone;
  if (name.empty()) throw Error(tr("`{}` has no time zone; add a line such as time_zone = \"Asia/Shanghai\"", text));
  throw Error(tr("`{}` ends with `{}`, which is not a time zone such as Asia/Shanghai or +08:00", text, name));
}

std::pair<TimeRange, TimeZone> readWrittenTime(const std::string& text, const DateContext& context, TimeOf what) {
  static const std::regex numbersAlone(R"([\d/.,\- ]*\d{4}[\d/.,\- ]*)");
  Pieces pieces = piecesOf(dateOfDayNumber(text, context).value_or(text));
  auto [first, last] = timesOfDay(pieces, what, text);
  // The year, or the whole date, may come after the time.
  if (numbersIn(pieces.date).size() < 2 && std::regex_match(pieces.rest, numbersAlone)) {
    pieces.date += ' ' + std::exchange(pieces.rest, "");
  }
  std::set<chrono::local_days> days = daysMeant(pieces.date, context);
  if (days.empty()) failToRead(text);
  TimeZone zone = zoneOf(pieces.rest, context, text);

  TimeRange range{zone.timesAt(*days.begin() + first).first, zone.timesAt(*days.rbegin() + last).second};
  if (days.size() > 1) {
    range.doubt =
        tr("`{}` could have the day or the month first; in the assignment file, set date_order = \"day-first\" or "
           "\"month-first\"",
           text);
  } else if (first != last) {
    range.doubt = tr("`{}` has no time of day", text);
  } else if (!range.isExact()) {
    range.doubt =
        tr("the clocks of {} change at `{}`; add the offset that you mean, such as -05:00", zone.name(), text);
  }
  return {range, zone};
}

}  // namespace

TimeRange TimeRange::anyTime(std::string doubt) {
  return {chrono::sys_days(chrono::year(firstYear) / 1 / 1), chrono::sys_days(chrono::year(lastYear + 1) / 1 / 1),
          std::move(doubt)};
}

ZonedTime parseTime(const std::string& text, const DateContext& context, TimeOf what) {
  auto [range, zone] = readWrittenTime(text, context, what);
  if (!range.isExact()) throw Error(range.doubt);
  return {range.earliest, zone};
}

TimeRange possibleTimes(const std::string& text, const DateContext& context, TimeOf what) {
  try {
    return readWrittenTime(text, context, what).first;
  } catch (const Error& error) {
    return TimeRange::anyTime(error.what());
  }
}

DateOrder orderOfDates(const std::vector<std::string>& dates, DateOrder stated) {
  std::set<DateOrder> orders;
  if (stated != DateOrder::unknown) orders.insert(stated);
  for (const std::string& date : dates) {
    std::vector<int> numbers = numbersIn(piecesOf(date).date);
    if (numbers.size() != 3 || numbers[0] > 31 || numbers[1] > 31) continue;
    if (numbers[0] > 12) orders.insert(DateOrder::dayFirst);
    if (numbers[1] > 12) orders.insert(DateOrder::monthFirst);
  }
  return orders.size() == 1 ? *orders.begin() : DateOrder::unknown;
}

}  // namespace gpulab::classroom
