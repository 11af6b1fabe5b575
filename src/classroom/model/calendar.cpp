#include "classroom/model/calendar.h"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>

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

// The name as the system's database spells it.
std::optional<std::string> databaseName(const std::string& name) {
  const char* chosen = std::getenv("TZDIR");
  std::filesystem::path folder = chosen != nullptr ? chosen : "/usr/share/zoneinfo";
  std::error_code error;
  std::vector<std::string> words = wordsOf(name);
  // Reject abbreviations such as EST, because they ignore daylight saving time.
  if (words.size() < 2) return std::nullopt;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, error)) {
    std::string known = entry.path().lexically_relative(folder);
    if (known.find('/') != std::string::npos && wordsOf(known) == words) return known;
  }
  return std::nullopt;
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

std::pair<Time, Time> TimeZone::timesAt(std::chrono::local_seconds onTheClock) const {
  auto found = ZoneRules::of(*this).lookup(cctz::civil_second() + onTheClock.time_since_epoch().count());
  return std::minmax(found.pre, found.post);
}

}  // namespace gpulab::classroom
