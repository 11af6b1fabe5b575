// Before compute capability 7.0, PTX has no relaxed accesses, so volatile ones are used.
#pragma once

namespace gpu::backend {

__device__ __forceinline__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

template <typename Word>
__device__ __forceinline__ Word loadRelaxed(const Word* address) {
#if __CUDA_ARCH__ >= 700
  Word value;
  if constexpr (sizeof(Word) == 4) {
    asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
  } else {
    asm volatile("ld.relaxed.gpu.b64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  }
  return value;
#else
  return *static_cast<const volatile Word*>(address);
#endif
}

template <typename Word>
__device__ __forceinline__ void storeRelaxed(Word* address, Word value) {
#if __CUDA_ARCH__ >= 700
  if constexpr (sizeof(Word) == 4) {
    asm volatile("st.relaxed.gpu.b32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
  } else {
    asm volatile("st.relaxed.gpu.b64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
  }
#else
  *static_cast<volatile Word*>(address) = value;
#endif
}

}  // namespace gpu::backend
