#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void saxpyKernel(float a, const float* x, float* y, size_t n) {
  // TODO: this does one element, which is enough only while the grid has a thread for each.
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(float a, const float* x, float* y, size_t n, int maxBlocks) {
  if (n == 0) return;  // A launch of no blocks is an error.
  size_t blocksToCoverAll = (n + blockSize - 1) / blockSize;
  int blocks = std::min<size_t>(blocksToCoverAll, maxBlocks);
  saxpyKernel<<<blocks, blockSize>>>(a, x, y, n);
  GPU_CHECK(gpuGetLastError());
}
