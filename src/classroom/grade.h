// Grades a class: from a download to the grades, the feedback and the overview.
#pragma once

#include "classroom/model/student.h"
#include "classroom/running/task_runner.h"

namespace gpulab::classroom {

struct GradeOptions {
  Path submissions{};
  Path out{};
  Path gradebook{};  // These two may be empty.
  std::string column{};
  RunnerOptions runner{};
};

struct GradeResult {
  GradedClass graded;
  RunSummary runs;
};

// What it writes is in the assignment's language. Throws Error, and then leaves the last run's files as they were.
GradeResult gradeClass(const Assignment& assignment, const GradeOptions& options);

}  // namespace gpulab::classroom
