// cp.async, from compute capability 8.0.
#pragma once

#if __CUDA_ARCH__ >= 800
namespace gpu::backend {

template <int bytes>
__device__ __forceinline__ void startCopy(void* shared, const void* global, bool inside) {
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  int bytesToRead = inside ? bytes : 0;
  // Only a copy of 16 bytes can bypass the L1 cache (.cg).
  if constexpr (bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(global), "r"(bytesToRead)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(address), "l"(global), "r"(bytesToRead),
                 "n"(bytes)
                 : "memory");
  }
}

__device__ __forceinline__ void commitCopies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <int pending>
__device__ __forceinline__ void waitForCopies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
}

}  // namespace gpu::backend
#else
#include <gpu/plain/async_copy.h>
#endif
