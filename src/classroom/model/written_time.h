// Reads dates and times as people, spreadsheets and Moodle's language packs write them.
#pragma once

#include <vector>

#include "classroom/model/calendar.h"

namespace gpulab::classroom {

// Of a date such as 10/11/2026.
enum class DateOrder { unknown, dayFirst, monthFirst };

// What a date may leave unsaid.
struct DateContext {
  std::optional<TimeZone> zone{};
  DateOrder order = DateOrder::unknown;
  std::optional<Time> near{};  // A two-digit year, or a spreadsheet's day number, is read only within a year of this.
};

// A deadline lasts to the end of its minute or day. A submission's time is the start of its minute, or any time of its
// day.
enum class TimeOf { deadline, submission };

// The moments that a text may mean.
struct TimeRange {
  Time earliest, latest;
  std::string doubt{};  // Why they differ.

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

// The order of a sheet's dates: `stated`, or else the one that a date such as 10/15/2026 shows. It is unknown if any
// date contradicts it.
DateOrder orderOfDates(const std::vector<std::string>& dates, DateOrder stated);

}  // namespace gpulab::classroom
