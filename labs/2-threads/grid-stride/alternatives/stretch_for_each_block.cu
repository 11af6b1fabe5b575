// Each block takes one stretch of the arrays, and its threads stride through that.
#include <gpu/gpu.h>

#include "lab.h"

__global__ void saxpyKernel(float a, const float* x, float* y, size_t n) {
  size_t stretch = (n + gridDim.x - 1) / gridDim.x;
  size_t start = blockIdx.x * stretch;
  for (size_t i = start + threadIdx.x; i < start + stretch && i < n; i += blockDim.x) y[i] += a * x[i];
}

void saxpy(float a, const float* x, float* y, size_t n, int maxBlocks) {
  int blocks = maxBlocks < 100 ? maxBlocks : 100;
  saxpyKernel<<<blocks, 96>>>(a, x, y, n);
  GPU_CHECK(gpuGetLastError());
}
