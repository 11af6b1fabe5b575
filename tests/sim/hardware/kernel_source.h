// CUDA source that runs the cases, one sample to a thread.
#pragma once

#include "cases.h"

namespace gpulab::hardware {

// Defines, for case i, kernel<i>(const uint64_t* in, uint64_t* out). Each operand is a column as long as the grid.
// Also defines sample(texture, dimensions, layered, const float3* positions, uint4* out).
std::string kernelSource(const std::vector<Case>& cases);

}  // namespace gpulab::hardware
