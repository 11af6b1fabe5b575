#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void reduceKernel(const float* values, float* sum, int n) {
  // TODO: give each thread one value, or 0 if there is none left.
  // TODO: add up each warp's values with shuffles, and then the warps' sums through shared memory.
  // TODO: add the block's sum to *sum.
}

void reduceSum(const float* values, float* sum, int n) {
  // TODO: what must *sum hold before the kernel starts?
  if (n == 0) return;
  reduceKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(values, sum, n);
  GPU_CHECK(gpuGetLastError());
}
