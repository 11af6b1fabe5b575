// Who handed in, and when, from Gradescope's submission_metadata.json.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// With the lateness settled. A group has the longest of its members' extensions. Where the file cannot be used, the
// work is on time, with a doubt.
Student studentFromMetadata(const Assignment& assignment, const Path& file);

}  // namespace gpulab::classroom
