// Drop-in: a CUDA program builds for AMD unchanged. The compile script includes this first, as nvcc does its own.
#pragma once

#include <assert.h>
#include <gpu/runtime.h>
#include <gpu/warp.h>

// NVIDIA's helper_cuda.h defines its error checks only after these.
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_H__

#define GPU_DROP_IN
#define GPU_NEW(cudaName, hipName) cuda##cudaName
#define GPU_OLD(cudaName, hipName) gpu##cudaName
#include <gpu/names.inc>

using cudaError = cudaError_t;
struct cudaDeviceProp : gpuDeviceProp {};

// CUDA's warp functions, with their 32-bit masks. A wave may have 64 lanes, which such a mask cannot name, and no
// translation is right for every program: so they act on the whole wave, and each use gets a warning.
#define GPU_ASSUMES_32_LANES \
  [[deprecated("a 32-bit mask assumes 32 lanes, but AMD waves may have 64: use the functions of <gpu/warp.h>")]]

namespace gpu::backend {
__device__ __forceinline__ gpuLaneMask onBothHalves(unsigned mask) { return gpuLaneMask{mask} << 32 | mask; }
}  // namespace gpu::backend

#define GPU_CUDA_SHUFFLE(cudaName, gpuName)                                                            \
  template <typename T>                                                                                \
  GPU_ASSUMES_32_LANES __device__ T cudaName(unsigned mask, T value, int lane, int width = warpSize) { \
    return gpuName(gpu::backend::onBothHalves(mask), value, lane, width);                              \
  }
GPU_CUDA_SHUFFLE(__shfl_sync, gpuShflSync)
GPU_CUDA_SHUFFLE(__shfl_up_sync, gpuShflUpSync)
GPU_CUDA_SHUFFLE(__shfl_down_sync, gpuShflDownSync)
GPU_CUDA_SHUFFLE(__shfl_xor_sync, gpuShflXorSync)
#undef GPU_CUDA_SHUFFLE

GPU_ASSUMES_32_LANES __device__ inline gpuLaneMask __ballot_sync(unsigned mask, int vote) {
  return gpuBallotSync(gpu::backend::onBothHalves(mask), vote != 0);
}
GPU_ASSUMES_32_LANES __device__ inline int __any_sync(unsigned mask, int vote) {
  return gpuAnySync(gpu::backend::onBothHalves(mask), vote != 0);
}
GPU_ASSUMES_32_LANES __device__ inline int __all_sync(unsigned mask, int vote) {
  return gpuAllSync(gpu::backend::onBothHalves(mask), vote != 0);
}
#undef GPU_ASSUMES_32_LANES

#if HIP_VERSION_MAJOR < 7
__device__ inline void __syncwarp(gpuLaneMask mask = gpuFullMask) { gpuSyncWarp(mask); }
#endif
