#include "classroom/model/calendar.h"

#include <cctz/time_zone.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <regex>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/text/words.h"

namespace gpulab::classroom {

struct ZoneRules {
  static cctz::time_zone of(const TimeZone& zone) {
    if (zone.offset_) return cctz::fixed_time_zone(*zone.offset_);
    cctz::time_zone rules;
    cctz::load_time_zone(zone.name_, &rules);
    return rules;
  }
};

namespace {

// As Moodle writes them in English, German, French, Spanish, Portuguese, Italian and Dutch.
constexpr std::array<const char*, 12> monthNames = {"january jan januar janvier enero janeiro gennaio januari",
                                                    "february feb februar février febrero fevereiro febbraio februari",
                                                    "march mar märz mars marzo março maart",
                                                    "april apr avril abril aprile",
                                                    "may mai mayo maio maggio mei",
                                                    "june jun juni juin junio junho giugno",
                                                    "july jul juli juillet julio julho luglio",
                                                    "august aug août agosto augustus",
                                                    "september sep sept septembre septiembre setembro settembre",
                                                    "october oct oktober octobre octubre outubro ottobre",
                                                    "november nov novembre noviembre novembro",
                                                    "december dec dezember décembre diciembre dezembro dicembre"};

std::optional<int> monthNamedIn(const std::string& text) {
  for (const std::string& word : wordsOf(text)) {
    for (size_t month = 0; month < monthNames.size(); ++month) {
      if (std::ranges::count(wordsOf(monthNames[month]), word) > 0) return static_cast<int>(month) + 1;
    }
  }
  return std::nullopt;
}

// The name as the system's database spells it.
std::optional<std::string> databaseName(const std::string& name) {
  const char* chosen = std::getenv("TZDIR");
  std::filesystem::path folder = chosen != nullptr ? chosen : "/usr/share/zoneinfo";
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, error)) {
    std::string known = entry.path().lexically_relative(folder);
    // An abbreviation such as EST ignores summer time, which nobody who writes it means.
    if (known.find('/') != std::string::npos && wordsOf(known) == wordsOf(name)) return known;
  }
  return std::nullopt;
}

[[noreturn]] void failToRead(const std::string& text) {
  throw Error(tr("`{}` is not a date and time; write it as 2027-03-14 23:59", text));
}

cctz::civil_day dateIn(const std::string& part, const std::string& text) {
  static const std::regex number(R"(\d{1,9})");
  std::vector<int> numbers;
  for (std::sregex_iterator next(part.begin(), part.end(), number), end; next != end; ++next) {
    numbers.push_back(std::stoi(next->str()));
  }
  if (std::optional<int> month = monthNamedIn(part); month && numbers.size() == 2) {
    numbers = {std::max(numbers[0], numbers[1]), *month, std::min(numbers[0], numbers[1])};
  }
  if (numbers.size() != 3) failToRead(text);
  if (numbers[0] < 1000) {
    throw Error(tr("`{}` could have the day or the month first; write it as 2027-03-14 23:59", text));
  }
  cctz::civil_day day(numbers[0], numbers[1], numbers[2]);
  if (numbers[0] > 2200 || day.month() != numbers[1] || day.day() != numbers[2]) failToRead(text);
  return day;
}

}  // namespace

std::optional<TimeZone> TimeZone::named(const std::string& name) {
  static const std::regex offsetPattern(R"((?:utc|gmt)? ?([+-])(\d\d?)(?::?([0-5]\d))?)");
  std::string lower = lowerCase(stripped(name));
  TimeZone zone;
  if (lower == "z" || lower == "utc" || lower == "gmt") return zone;
  if (std::smatch parts; std::regex_match(lower, parts, offsetPattern)) {
    int hours = std::stoi(parts[2]), minutes = parts[3].matched ? std::stoi(parts[3]) : 0;
    if (hours > 14) return std::nullopt;
    zone.name_ = fmt::format("{}{:02}:{:02}", parts.str(1), hours, minutes);
    zone.offset_ = std::chrono::minutes((parts[1] == "-" ? -1 : 1) * (hours * 60 + minutes));
    return zone;
  }
  std::optional<std::string> known = databaseName(name);
  if (cctz::time_zone rules; !known || !cctz::load_time_zone(*known, &rules)) return std::nullopt;
  zone.name_ = *known;
  zone.offset_.reset();
  return zone;
}

Time TimeZone::addDays(Time time, int days) const {
  constexpr std::int64_t secondsInADay = 86400;
  cctz::time_zone rules = ZoneRules::of(*this);
  return cctz::convert(cctz::convert(time, rules) + days * secondsInADay, rules);
}

std::string TimeZone::show(Time time) const { return cctz::format("%Y-%m-%d %H:%M %Ez", time, ZoneRules::of(*this)); }

ZonedTime parseTime(const std::string& text, const std::optional<TimeZone>& zone, Within within) {
  static const std::regex pattern(
      R"((.*?)(?:(?:^|[^\d:])(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)? *(?:([ap])\.?m\.?(?: |$))?(.*))?)");
  constexpr size_t longest = 120;
  std::string lower = lowerCase(stripped(text));
  std::smatch parts;
  if (lower.size() > longest || !std::regex_match(lower, parts, pattern)) failToRead(text);

  cctz::civil_day day = dateIn(parts[1], text);
  auto field = [&](int part, int last) {
    return parts[part].matched ? std::stoi(parts[part]) : within == Within::end ? last : 0;
  };
  int hour = field(2, 23), minute = field(3, 59), second = field(4, 59);
  bool afternoon = parts[5] == "p" || lower.find("下午") != std::string::npos;
  if (hour > 24 || (hour == 24 && minute > 0) || (parts[5].matched && hour > 12)) failToRead(text);
  if (afternoon || parts[5].matched) hour = hour % 12 + (afternoon ? 12 : 0);

  std::string zoneName = stripped(parts.str(6));
  std::optional<TimeZone> own = zoneName.empty() ? zone : TimeZone::named(zoneName);
  if (!own && !zoneName.empty()) {
    throw Error(tr("`{}` is not a time zone; use a name such as Asia/Shanghai, or an offset such as +08:00", zoneName));
  }
  if (!own) throw Error(tr("`{}` has no time zone; add a line such as time_zone = \"Asia/Shanghai\"", text));
  auto found = ZoneRules::of(*own).lookup(cctz::civil_second(day.year(), day.month(), day.day(), hour, minute, second));
  if (found.kind != cctz::time_zone::civil_lookup::UNIQUE) {
    throw Error(tr("the clocks of {} change at `{}`; add the offset that you mean, such as -05:00", own->name(), text));
  }
  return {found.pre, *own};
}

}  // namespace gpulab::classroom
