// The autograder's zip: its two scripts, the assignment with its seed, and all that builds gpulab.
#pragma once

#include "classroom/model/assignment.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {

ZipFiles autograderFiles(const Assignment& assignment, std::uint64_t seed);

}  // namespace gpulab::classroom
