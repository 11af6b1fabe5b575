// Drop-in for CUDA programs. The copy happens at once, as on NVIDIA GPUs before sm_80, so there is nothing to wait for.
#pragma once

#include "cuda_runtime.h"

// The last `zeroFill` bytes are zeroed instead of read.
__device__ __forceinline__ void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeroFill = 0) {
  auto* start = static_cast<char*>(__builtin_assume_aligned(to, 4));
  __builtin_memcpy(start, __builtin_assume_aligned(from, 4), bytes - zeroFill);
  __builtin_memset(start + bytes - zeroFill, 0, zeroFill);
}

__device__ __forceinline__ void __pipeline_commit() {}
__device__ __forceinline__ void __pipeline_wait_prior(size_t /*pendingBatches*/) {}
