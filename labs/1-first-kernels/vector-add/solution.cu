#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// All three point to device memory.
__global__ void vectorAddKernel(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];  // The last block may have more threads than there are elements left.
}

void vectorAdd(const float* a, const float* b, float* sum, int n) {
  if (n == 0) return;  // A launch of no blocks is an error.

  size_t bytes = n * sizeof(float);
  float* deviceA;
  float* deviceB;
  float* deviceSum;
  GPU_CHECK(gpuMalloc(&deviceA, bytes));
  GPU_CHECK(gpuMalloc(&deviceB, bytes));
  GPU_CHECK(gpuMalloc(&deviceSum, bytes));
  GPU_CHECK(gpuMemcpy(deviceA, a, bytes, gpuMemcpyHostToDevice));
  GPU_CHECK(gpuMemcpy(deviceB, b, bytes, gpuMemcpyHostToDevice));

  int blocks = (n + blockSize - 1) / blockSize;  // Rounds up.
  vectorAddKernel<<<blocks, blockSize>>>(deviceA, deviceB, deviceSum, n);
  GPU_CHECK(gpuGetLastError());

  GPU_CHECK(gpuMemcpy(sum, deviceSum, bytes, gpuMemcpyDeviceToHost));  // Waits for the kernel first.
  GPU_CHECK(gpuFree(deviceA));
  GPU_CHECK(gpuFree(deviceB));
  GPU_CHECK(gpuFree(deviceSum));
}
