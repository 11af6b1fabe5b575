#pragma once

namespace gpu::backend {

template <typename T>
__device__ __forceinline__ T computeHere(T value) {
  asm volatile("" : "+v"(value));
  return value;
}

}  // namespace gpu::backend
