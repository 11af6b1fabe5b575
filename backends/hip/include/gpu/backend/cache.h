#pragma once

namespace gpu::backend {

// gfx90a and gfx1030 have no instruction that prefetches data.
__device__ __forceinline__ void prefetch(const void*) {}

template <typename Word>
__device__ __forceinline__ Word loadRelaxed(const Word* address) {
  return __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <typename Word>
__device__ __forceinline__ void storeRelaxed(Word* address, Word value) {
  __hip_atomic_store(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

}  // namespace gpu::backend
