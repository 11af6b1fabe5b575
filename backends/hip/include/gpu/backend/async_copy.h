// AMD has no asynchronous copies: a copy is complete when it returns.
#pragma once

namespace gpu::backend {

template <int bytes>
__device__ __forceinline__ void startCopy(void* shared, const void* global, bool inside) {
  // ROCm 7 would keep a uint4 in scratch memory here, and it keeps the compiler's own vector type in registers.
  using Words [[gnu::may_alias]] = unsigned __attribute__((ext_vector_type(bytes / sizeof(unsigned))));
  Words words = 0;
  if (inside) words = *static_cast<const Words*>(global);
  *static_cast<Words*>(shared) = words;
}

__device__ __forceinline__ void commitCopies() {}

template <int pending>
__device__ __forceinline__ void waitForCopies() {}

}  // namespace gpu::backend
