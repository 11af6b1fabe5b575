#pragma once

#include <gpu/runtime.h>
// The backend's primitives need the runtime first.
#include <gpu/backend/compute_here.h>

// A hint against spills, which costs no instruction and returns its argument. The compiler is to have worked the value
// out by here, and to start on nothing that depends on the result any earlier.
template <typename T>
__device__ __forceinline__ T gpuComputeHere(T value) {
  static_assert(sizeof(T) == 4, "the value must fill one register");
  return gpu::backend::computeHere(value);
}
