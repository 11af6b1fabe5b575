#pragma once

#include "report/kernel_profile.h"
#include "report/page/html.h"
#include "report/source_files.h"

namespace gpulab::report {

// A kernel's totals, then its source with counters and pictures by line. `id` is the section's anchor.
Html kernelSection(const KernelProfile& kernel, const std::string& id, SourceFiles& sources);

}  // namespace gpulab::report
