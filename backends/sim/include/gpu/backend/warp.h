// CUDA's warp primitives, but with the warp size chosen when the program starts, and so with masks of 64 bits.
// The rest of the layer comes from the CUDA backend, whose headers follow these on the include path.
#pragma once

using gpuLaneMask = unsigned long long;

__device__ __forceinline__ int gpuWarpSize() { return warpSize; }

namespace gpu::backend {
__device__ __forceinline__ gpuLaneMask activeMask() { return __activemask64(); }
}  // namespace gpu::backend

#include <gpu/backend/sync_intrinsics.h>
