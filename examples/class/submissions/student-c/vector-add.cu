#include <gpu/gpu.h>

#include "lab.h"

__global__ void vectorAddKernel(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

void vectorAdd(const float* a, const float* b, float* sum, int n) { vectorAddKernel(a, b, sum, n); }
