// Grades a class: from a download to the grades, the feedback and the overview.
#pragma once

#include "classroom/model/student.h"
#include "classroom/running/task_runner.h"

namespace gpulab::classroom {

struct GradeOptions {
  Path submissions{};
  Path out{};
  Path gradebook{};  // The gradebook and the column may be empty.
  std::string column{};
  RunnerOptions runner{};
};

struct GradeResult {
  GradedClass graded;
  RunSummary runs;
};

// Writes its files in the assignment's language. If it throws Error, the last run's files are unchanged.
GradeResult gradeClass(const Assignment& assignment, const GradeOptions& options);

}  // namespace gpulab::classroom
