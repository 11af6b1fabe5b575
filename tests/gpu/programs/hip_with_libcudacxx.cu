// Thrust and CUB include libcu++, which has its own uses for the names __any and __all. This file is only compiled.
#include <hip/hip_runtime.h>
// The order matters: HIP's names come first.
#include <cuda/std/functional>

__global__ void vote(int* value) { *value = __any(*value > 0) + __all(*value > 1); }
