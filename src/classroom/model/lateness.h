// Whether a submission was late, and what that costs.
#pragma once

#include "classroom/model/assignment.h"

namespace gpulab::classroom {

// What an LMS says by its own due date. It does not say by how much the work is late.
enum class LateMark { none, onTime, late };

// What is known of when the work came in. A file's own date is no part of it, since a student can set that.
struct HandIn {
  std::optional<TimeRange> time{};
  LateMark mark = LateMark::none;
  std::optional<TimeRange> ownDeadline{};  // In place of the class's.
  std::string draftStatus{};               // The LMS's words, if the student has not yet submitted the files.
};

struct Lateness {
  // Each is empty if it cannot be told. The penalty may be known although the days are not.
  std::optional<int> days = 0;
  std::optional<double> penaltyPercent = 0;
  std::string doubt{};  // Why the penalty is not known.
};

Lateness lateBy(int days, const LatePolicy& policy);

// With neither a time nor a mark, the work is on time.
Lateness latenessOf(const Assignment& assignment, const HandIn& handIn);

// The later of two deadlines, of which either may be missing.
std::optional<TimeRange> laterOf(const std::optional<TimeRange>& first, const std::optional<TimeRange>& second);

}  // namespace gpulab::classroom
