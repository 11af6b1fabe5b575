// Finds the padding that helps against a line's bank conflicts, by trying each on the addresses that its lanes used.
#pragma once

#include "report/facts/kernel_profile.h"

namespace gpulab::report {

// The bytes to add to each row of the shared array, or to take away. Other lines that seem to use the same array count
// too, and so do loads that are merged into wide ones, which need aligned rows. Returns nothing if no change helps.
std::optional<std::int64_t> bestChangeOfRows(const KernelProfile& kernel, const LineProfile& line);

}  // namespace gpulab::report
