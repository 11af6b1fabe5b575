// ptxas orders the instructions anew, with an eye on the registers, and no hint reaches it.
#pragma once

namespace gpu::backend {

template <typename T>
__device__ __forceinline__ T computeHere(T value) {
  return value;
}

}  // namespace gpu::backend
