#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void saxpyKernel(float a, const float* x, float* y, size_t n) {
  size_t first = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  size_t stride = size_t(gridDim.x) * blockDim.x;  // The number of threads in the whole grid.
  for (size_t i = first; i < n; i += stride) y[i] = a * x[i] + y[i];
}

void saxpy(float a, const float* x, float* y, size_t n, int maxBlocks) {
  if (n == 0) return;  // A launch of no blocks is an error.
  size_t blocksToCoverAll = (n + blockSize - 1) / blockSize;
  int blocks = std::min<size_t>(blocksToCoverAll, maxBlocks);
  saxpyKernel<<<blocks, blockSize>>>(a, x, y, n);
  GPU_CHECK(gpuGetLastError());
}
