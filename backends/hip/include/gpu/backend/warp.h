// A wave's lanes run in lock step, so the lanes of a mask that all reach a line are already there together. The
// maskless intrinsics therefore serve on every ROCm; votes apply the mask themselves.
#pragma once

#include <gpu/shuffle_kind.h>

using gpuLaneMask = unsigned long long;

__device__ __forceinline__ int gpuWarpSize() { return warpSize; }
__device__ __forceinline__ int gpuLaneId() { return static_cast<int>(__lane_id()); }

namespace gpu::backend {

template <Shuffle kind, typename T>
__device__ __forceinline__ T shuffle(gpuLaneMask, T value, int lane, int width) {
  if constexpr (kind == Shuffle::index) {
    return __shfl(value, lane & (width - 1), width);  // ROCm 5 would not wrap the lane around, as CUDA does.
  } else if constexpr (kind == Shuffle::up) {
    return __shfl_up(value, lane, width);
  } else if constexpr (kind == Shuffle::down) {
    return __shfl_down(value, lane, width);
  } else {
    return __shfl_xor(value, lane, width);
  }
}

__device__ __forceinline__ gpuLaneMask activeMask() { return __ballot(1); }
__device__ __forceinline__ gpuLaneMask ballot(gpuLaneMask mask, bool vote) { return __ballot(vote) & mask; }
__device__ __forceinline__ bool any(gpuLaneMask mask, bool vote) {
  return mask == ~0ull ? __any(vote) != 0 : ballot(mask, vote) != 0;
}
__device__ __forceinline__ bool all(gpuLaneMask mask, bool vote) {
  return mask == ~0ull ? __all(vote) != 0 : ballot(mask, !vote) == 0;
}

// HIP has __syncwarp only from ROCm 7.
__device__ __forceinline__ void syncWarp(gpuLaneMask) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

}  // namespace gpu::backend
