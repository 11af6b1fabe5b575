// Who handed in, and when, from Gradescope's submission_metadata.json.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// With the lateness settled. A group has the latest of its members' deadlines. If the file cannot be used, the late
// penalty is not known.
Student studentFromMetadata(const Assignment& assignment, const Path& file);

}  // namespace gpulab::classroom
