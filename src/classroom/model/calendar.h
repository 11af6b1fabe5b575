// Dates and times, in a class's time zone.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>

namespace gpulab::classroom {

using Time = std::chrono::sys_seconds;

class TimeZone {
 public:
  TimeZone() = default;  // UTC.

  // An IANA name such as "Asia/Shanghai", in any letter case, or an offset such as "+08:00" or "UTC+8".
  static std::optional<TimeZone> named(const std::string& name);

  const std::string& name() const { return name_; }

  // Keeps the local time of day, so a day has 23 or 25 hours when daylight saving time starts or ends.
  Time addDays(Time time, int days) const;

  // Returns the earliest and the latest moment that a local time may mean.
  // They differ only when daylight saving time starts or ends.
  std::pair<Time, Time> timesAt(std::chrono::local_seconds onTheClock) const;

  // "2027-03-14 23:59 -04:00"
  std::string show(Time time) const;

 private:
  friend struct ZoneRules;

  std::string name_ = "UTC";
  std::optional<std::chrono::seconds> offset_ = std::chrono::seconds(0);
};

}  // namespace gpulab::classroom
