// Dates and times, in a class's time zone.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace gpulab::classroom {

using Time = std::chrono::sys_seconds;

class TimeZone {
 public:
  TimeZone() = default;  // UTC.

  // An IANA name such as "Asia/Shanghai", in any letter case, or an offset such as "+08:00" or "UTC+8".
  static std::optional<TimeZone> named(const std::string& name);

  const std::string& name() const { return name_; }

  // The same time on the wall, so that a day is 23 or 25 hours when the clocks change.
  Time addDays(Time time, int days) const;

  // "2027-03-14 23:59 -04:00"
  std::string show(Time time) const;

 private:
  friend struct ZoneRules;

  std::string name_ = "UTC";
  std::optional<std::chrono::seconds> offset_ = std::chrono::seconds(0);
};

struct ZonedTime {
  Time time;
  TimeZone zone;
};

// Which end of a minute or a day is meant, by a time without seconds or a date without a time.
enum class Within { start, end };

// Reads a date with the year first, or with its month as a word, then a time and perhaps a zone. Throws Error if it
// could mean two moments, or none.
ZonedTime parseTime(const std::string& text, const std::optional<TimeZone>& zone, Within within = Within::end);

}  // namespace gpulab::classroom
