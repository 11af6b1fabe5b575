// The *_sync functions, with CUDA's 32-bit masks and with HIP's 64-bit masks, on every ROCm.
#pragma once

#include <gpu/plain/match_and_reduce.h>

namespace gpu::backend {

// A 32-bit mask cannot name the lanes of a 64-lane wave, so it stands for both halves.
template <typename Mask>
__device__ __forceinline__ gpuLaneMask lanesOf(Mask mask) {
  if constexpr (sizeof mask == sizeof(gpuLaneMask)) return mask;
  return gpuLaneMask{static_cast<unsigned>(mask)} * 0x100000001;
}

}  // namespace gpu::backend

// HIP's own functions take the mask's type as a template parameter. These name the type, and have the same other
// parameters, so overload resolution prefers them.
#define GPU_SHUFFLE(Mask, attribute, name, gpuName, Lane)                            \
  template <typename T>                                                              \
  attribute __device__ T name(Mask mask, T value, Lane lane, int width = warpSize) { \
    return gpuName(gpu::backend::lanesOf(mask), value, lane, width);                 \
  }

#define GPU_SHUFFLES_AND_VOTES(Mask, attribute)                                          \
  GPU_SHUFFLE(Mask, attribute, __shfl_sync, gpuShflSync, int)                            \
  GPU_SHUFFLE(Mask, attribute, __shfl_up_sync, gpuShflUpSync, unsigned)                  \
  GPU_SHUFFLE(Mask, attribute, __shfl_down_sync, gpuShflDownSync, unsigned)              \
  GPU_SHUFFLE(Mask, attribute, __shfl_xor_sync, gpuShflXorSync, int)                     \
  attribute __device__ inline gpuLaneMask __ballot_sync(Mask mask, int vote) {           \
    return gpuBallotSync(gpu::backend::lanesOf(mask), vote != 0);                        \
  }                                                                                      \
  attribute __device__ inline int __any_sync(Mask mask, int vote) {                      \
    return gpuAnySync(gpu::backend::lanesOf(mask), vote != 0);                           \
  }                                                                                      \
  attribute __device__ inline int __all_sync(Mask mask, int vote) {                      \
    return gpuAllSync(gpu::backend::lanesOf(mask), vote != 0);                           \
  }                                                                                      \
  template <typename T>                                                                  \
  attribute __device__ gpuLaneMask __match_any_sync(Mask mask, T value) {                \
    return gpu::plain::matchAny(gpu::backend::lanesOf(mask), value);                     \
  }                                                                                      \
  template <typename T>                                                                  \
  attribute __device__ gpuLaneMask __match_all_sync(Mask mask, T value, int* allEqual) { \
    return gpu::plain::matchAll(gpu::backend::lanesOf(mask), value, allEqual);           \
  }

#define GPU_REDUCTION(Mask, attribute, name, T, combined)                                                       \
  attribute __device__ inline T name(Mask mask, T value) {                                                      \
    return gpu::plain::reduceLanes(gpu::backend::lanesOf(mask), value, [](T a, T b) -> T { return combined; }); \
  }

#define GPU_BARRIER_AND_REDUCTIONS(Mask, attribute)                                          \
  __device__ inline void __syncwarp(Mask mask) { gpuSyncWarp(gpu::backend::lanesOf(mask)); } \
  GPU_REDUCTION(Mask, attribute, __reduce_add_sync, int, 0u + a + b)                         \
  GPU_REDUCTION(Mask, attribute, __reduce_add_sync, unsigned, a + b)                         \
  GPU_REDUCTION(Mask, attribute, __reduce_min_sync, int, min(a, b))                          \
  GPU_REDUCTION(Mask, attribute, __reduce_min_sync, unsigned, min(a, b))                     \
  GPU_REDUCTION(Mask, attribute, __reduce_max_sync, int, max(a, b))                          \
  GPU_REDUCTION(Mask, attribute, __reduce_max_sync, unsigned, max(a, b))                     \
  GPU_REDUCTION(Mask, attribute, __reduce_and_sync, unsigned, (a & b))                       \
  GPU_REDUCTION(Mask, attribute, __reduce_or_sync, unsigned, a | b)                          \
  GPU_REDUCTION(Mask, attribute, __reduce_xor_sync, unsigned, a ^ b)

// With 64 lanes no translation is right for every CUDA program. So each use of a 32-bit mask gets a warning.
#define GPU_ASSUMES_32_LANES \
  [[deprecated("a 32-bit mask assumes 32 lanes, but AMD waves may have 64: use the functions of <gpu/warp.h>")]]
#define GPU_FOR_CUDA_MASKS(DEFINE) DEFINE(unsigned, GPU_ASSUMES_32_LANES) DEFINE(int, GPU_ASSUMES_32_LANES)
#define GPU_FOR_HIP_MASKS(DEFINE) \
  DEFINE(unsigned long long, ) DEFINE(unsigned long, ) DEFINE(long long, ) DEFINE(long, )

GPU_FOR_CUDA_MASKS(GPU_SHUFFLES_AND_VOTES)
GPU_FOR_CUDA_MASKS(GPU_BARRIER_AND_REDUCTIONS)

// ROCm 7 has all the 64-bit forms. From 6.2 on, a program can ask for some of them.
#if HIP_VERSION_MAJOR < 7 || defined(HIP_DISABLE_WARP_SYNC_BUILTINS)
GPU_FOR_HIP_MASKS(GPU_BARRIER_AND_REDUCTIONS)
__device__ inline void __syncwarp() { gpuSyncWarp(); }
#if HIP_VERSION_MAJOR >= 7 || HIP_VERSION < 60200000 || !defined(HIP_ENABLE_WARP_SYNC_BUILTINS)
GPU_FOR_HIP_MASKS(GPU_SHUFFLES_AND_VOTES)
template <typename = void>
__device__ gpuLaneMask __activemask() {
  return gpuActiveMask();
}
#endif
#endif

// A set of lanes has 64 bits here, and CUDA programs pass it to functions of 32 bits.
template <typename = void>
__device__ int __ffs(gpuLaneMask lanes) {
  return __ffsll(lanes);
}

#define GPU_DROPS_UPPER_LANES(name, Word)                                                                          \
  template <typename = void>                                                                                       \
  [[deprecated("this drops the upper 32 bits, and AMD waves may have 64 lanes: use " #name "ll")]] __device__ auto \
  name(gpuLaneMask lanes) {                                                                                        \
    return name(static_cast<Word>(lanes));                                                                         \
  }
GPU_DROPS_UPPER_LANES(__popc, unsigned)
GPU_DROPS_UPPER_LANES(__clz, int)
GPU_DROPS_UPPER_LANES(__brev, unsigned)

#undef GPU_DROPS_UPPER_LANES
#undef GPU_FOR_HIP_MASKS
#undef GPU_FOR_CUDA_MASKS
#undef GPU_ASSUMES_32_LANES
#undef GPU_BARRIER_AND_REDUCTIONS
#undef GPU_REDUCTION
#undef GPU_SHUFFLES_AND_VOTES
#undef GPU_SHUFFLE
