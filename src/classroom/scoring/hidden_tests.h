#pragma once

#include "classroom/model/assignment.h"

namespace gpulab::classroom {

// The lab as grading runs it. If it has a hidden test, that is a copy under `folder`, whose test.cpp ends with the
// hidden cases. So they can use the functions of the lab's own test.
course::Lab labToGrade(const AssignedLab& assigned, const Path& folder);

}  // namespace gpulab::classroom
