#pragma once

using gpuLaneMask = unsigned;

// A literal, unlike CUDA's warpSize, so that loops over it unroll. Not constexpr, since other backends' cannot be.
__device__ __forceinline__ int gpuWarpSize() { return 32; }

namespace gpu::backend {
__device__ __forceinline__ gpuLaneMask activeMask() { return __activemask(); }
}  // namespace gpu::backend

#include "sync_intrinsics.h"
