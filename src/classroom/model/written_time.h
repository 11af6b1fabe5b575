// Reads dates and times as people, spreadsheets and Moodle's language packs write them.
#pragma once

#include <vector>

#include "classroom/model/calendar.h"

namespace gpulab::classroom {

// How to read a date such as 10/11/2026.
enum class DateOrder { unknown, dayFirst, monthFirst };

// Supplies what the text of a date may omit.
struct DateContext {
  std::optional<TimeZone> zone{};
  DateOrder order = DateOrder::unknown;
  std::optional<Time> near{};  // A two-digit year or a serial day number is accepted only within a year of this.
};

// A deadline means the end of its minute or day. A submission time means the start of its minute, or any time of the
// day if it has only a date.
enum class TimeOf { deadline, submission };

// The moments that a text may mean.
struct TimeRange {
  Time earliest, latest;
  std::string doubt{};  // Why the range is not a single moment.

  static TimeRange exactly(Time time) { return {time, time}; }
  static TimeRange anyTime(std::string doubt);

  bool isExact() const { return earliest == latest; }
};

struct ZonedTime {
  Time time;
  TimeZone zone;
};

// Throws Error if the text could mean two moments, or none.
ZonedTime parseTime(const std::string& text, const DateContext& context, TimeOf what = TimeOf::deadline);

// A text that cannot be read may mean any time.
TimeRange possibleTimes(const std::string& text, const DateContext& context, TimeOf what);

// Returns `stated`, or else the order that an unambiguous date such as 10/15/2026 shows.
// The order is unknown if any date contradicts it.
DateOrder orderOfDates(const std::vector<std::string>& dates, DateOrder stated);

}  // namespace gpulab::classroom
