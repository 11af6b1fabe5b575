// Who handed in, and when, from Gradescope's submission_metadata.json.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// Also computes the late penalty, which stays unknown if the file cannot be read.
// A group gets the latest of its members' deadlines.
Student studentFromMetadata(const Assignment& assignment, const Path& file);

}  // namespace gpulab::classroom
