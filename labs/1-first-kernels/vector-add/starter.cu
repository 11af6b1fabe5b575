#include <gpu/gpu.h>

#include "lab.h"

// All three point to device memory.
__global__ void vectorAddKernel(const float* a, const float* b, float* sum, int n) {
  // TODO: add one element in each thread.
}

void vectorAdd(const float* a, const float* b, float* sum, int n) {
  // TODO: allocate three arrays on the device, and copy a and b there.
  // TODO: launch vectorAddKernel with at least n threads.
  // TODO: copy the sum back, and free the arrays.
}
