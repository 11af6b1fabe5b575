// Runs a lab's test again under each tool of NVIDIA's compute-sanitizer.
#pragma once

#include <vector>

#include "course/catalogue/catalogue.h"
#include "course/toolchain/target.h"
#include "harness/protocol/job.h"

namespace gpulab::course {

// Throws Error unless the target is NVIDIA's and the program is installed.
void requireSanitizer(const Target& target);

// Returns one result for each tool that ran.
std::vector<harness::CaseResult> sanitize(const Lab& lab, const harness::Job& job, ScratchFolder& scratch);

}  // namespace gpulab::course
