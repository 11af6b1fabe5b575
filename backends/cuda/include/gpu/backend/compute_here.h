// This does nothing on NVIDIA: ptxas reorders instructions itself to limit register use, and takes no hints.
#pragma once

namespace gpu::backend {

template <typename T>
__device__ __forceinline__ T computeHere(T value) {
  return value;
}

}  // namespace gpu::backend
