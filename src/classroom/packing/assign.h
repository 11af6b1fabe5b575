// Writes an assignment's handout and its Gradescope autograder.
#pragma once

#include "classroom/model/assignment.h"

namespace gpulab::classroom {

struct Assigned {
  Path handout, autograder;
  std::vector<std::string> warnings{};
};

// The zips are in the assignment's language. Throws Error, and never replaces a file that is not from an earlier run.
Assigned assign(const Assignment& assignment, const Path& out);

}  // namespace gpulab::classroom
