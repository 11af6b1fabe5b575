// Whether a submission was late, and what that costs.
#pragma once

#include "classroom/model/assignment.h"

namespace gpulab::classroom {

// What is known of when the work came in. A file's own date is no part of it, since a student can set that.
struct HandIn {
  std::optional<Time> time{};
  bool markedLate = false;  // By Canvas, which does not say by how much.
  std::optional<Time> extension{};
};

struct Lateness {
  int days = 0;
  double penaltyPercent = 0;
  std::string doubt{};  // For the teacher, if this rests on a guess. The guess is in the student's favour.
};

Lateness latenessOf(const Assignment& assignment, const HandIn& handIn);

}  // namespace gpulab::classroom
