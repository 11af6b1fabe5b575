#pragma once

#include "classroom/model/assignment.h"

namespace gpulab::classroom {

// Returns the lab to use for grading. If the lab has a hidden test, this is a copy under `folder` with the hidden cases
// appended to test.cpp, so that they can use the functions in that file.
course::Lab labToGrade(const AssignedLab& assigned, const Path& folder);

}  // namespace gpulab::classroom
