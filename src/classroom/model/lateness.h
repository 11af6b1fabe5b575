// Whether a submission was late, and what that costs.
#pragma once

#include "classroom/model/assignment.h"

namespace gpulab::classroom {

// The LMS's own late flag, based on its own due date. It does not say how late the work is.
enum class LateMark { none, onTime, late };

// What is known about the time of submission. File timestamps are not used, because a student can set them.
struct HandIn {
  std::optional<TimeRange> time{};
  LateMark mark = LateMark::none;
  std::optional<TimeRange> ownDeadline{};  // Replaces the class's deadline.
  std::string draftStatus{};               // The LMS's status text, if the files are still a draft.
};

struct Lateness {
  // Each is empty if it is unknown. The penalty may be known although the days are not.
  std::optional<int> days = 0;
  std::optional<double> penaltyPercent = 0;
  std::string doubt{};  // Why the penalty is not known.
};

Lateness lateBy(int days, const LatePolicy& policy);

// Work with no time and no late flag counts as on time.
Lateness latenessOf(const Assignment& assignment, const HandIn& handIn);

// The later of two deadlines, of which either may be missing.
std::optional<TimeRange> laterOf(const std::optional<TimeRange>& first, const std::optional<TimeRange>& second);

}  // namespace gpulab::classroom
