// The warp primitives in terms of CUDA's *_sync intrinsics, for whichever gpuLaneMask the includer has declared.
#pragma once

#include <gpu/shuffle_kind.h>

__device__ __forceinline__ int gpuLaneId() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

namespace gpu::backend {

template <Shuffle kind, typename T>
__device__ __forceinline__ T shuffle(gpuLaneMask mask, T value, int lane, int width) {
  if constexpr (kind == Shuffle::index) {
    return __shfl_sync(mask, value, lane, width);
  } else if constexpr (kind == Shuffle::up) {
    return __shfl_up_sync(mask, value, lane, width);
  } else if constexpr (kind == Shuffle::down) {
    return __shfl_down_sync(mask, value, lane, width);
  } else {
    return __shfl_xor_sync(mask, value, lane, width);
  }
}

__device__ __forceinline__ gpuLaneMask ballot(gpuLaneMask mask, bool vote) { return __ballot_sync(mask, vote); }
__device__ __forceinline__ bool any(gpuLaneMask mask, bool vote) { return __any_sync(mask, vote); }
__device__ __forceinline__ bool all(gpuLaneMask mask, bool vote) { return __all_sync(mask, vote); }
__device__ __forceinline__ void syncWarp(gpuLaneMask mask) { __syncwarp(mask); }

}  // namespace gpu::backend
