#pragma once

using gpuLaneMask = unsigned;

// This is a literal, unlike CUDA's warpSize, so that loops over it unroll. It is not constexpr, because it cannot be on
// the other backends.
__device__ __forceinline__ int gpuWarpSize() { return 32; }

namespace gpu::backend {
__device__ __forceinline__ gpuLaneMask activeMask() { return __activemask(); }
}  // namespace gpu::backend

#include "sync_intrinsics.h"
