// Tells which of clang's errors come from a real CUDA or HIP feature that the simulator lacks. A misspelt name stays
// the program's own error.
#pragma once

#include "base/system/files.h"
#include "driver/diagnostics.h"
#include "schema/finding.h"

namespace gpulab::sim {

// `namesFile` lists the names in the vendors' headers. An error that has no place is put at the start of `source`.
std::vector<report::Finding> unsupportedAmong(const std::vector<Diagnostic>& diagnostics, const Path& folder,
                                              const Path& source);

}  // namespace gpulab::sim
