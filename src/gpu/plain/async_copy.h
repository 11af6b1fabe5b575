// For devices with no asynchronous copies: a copy is complete when it returns.
#pragma once

#include <type_traits>

namespace gpu::backend {

template <int bytes>
__device__ __forceinline__ void startCopy(void* shared, const void* global, bool inside) {
  using Words = std::conditional_t<bytes == 16, uint4, std::conditional_t<bytes == 8, uint2, unsigned>>;
  Words words{};
  if (inside) words = *static_cast<const Words*>(global);
  *static_cast<Words*>(shared) = words;
}

__device__ __forceinline__ void commitCopies() {}

template <int pending>
__device__ __forceinline__ void waitForCopies() {}

}  // namespace gpu::backend
