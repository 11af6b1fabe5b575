// Remembers a file's estimates in the user's cache, so that `bench` can show whether a change made it faster.
#pragma once

#include "course/check/outcome.h"

namespace gpulab::course {

// Adds the times of the file's last different version to the outcome's benchmarks, and remembers this version's.
void compareWithPreviousVersion(Outcome& outcome);

}  // namespace gpulab::course
