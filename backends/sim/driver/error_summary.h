// One mistake can make clang print a hundred lines. This keeps those that a student can act on.
#pragma once

#include "driver/diagnostics.h"

namespace gpulab::sim {

// The first few errors, each at a line of the user's own, with a hint if it is a common one. Empty if there is none.
std::string summaryOfErrors(const std::vector<Diagnostic>& diagnostics);

}  // namespace gpulab::sim
