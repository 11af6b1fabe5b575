#pragma once

#include "report/facts/kernel_profile.h"
#include "report/facts/source_files.h"
#include "report/page/html.h"

namespace gpulab::report {

// A kernel's totals, then its source with counters and pictures by line. `id` is the section's anchor.
Html kernelSection(const KernelProfile& kernel, const std::string& id, SourceFiles& sources);

}  // namespace gpulab::report
