#pragma once

#include "report/facts/kernel_profile.h"
#include "report/facts/source_files.h"
#include "report/page/html.h"

namespace gpulab::report {

// The slowest kernels with what limits each, and their roofline. Empty if times were not estimated.
Html timeSection(const std::vector<KernelProfile>& kernels, SourceFiles& sources);

}  // namespace gpulab::report
