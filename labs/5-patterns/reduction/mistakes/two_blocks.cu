// Right, and it keeps the limits on counters, but nearly all of the GPU is idle.
#include <gpu/gpu.h>

#include "lab.h"

__global__ void reduceKernel(const float* values, float* sum, int n) {
  float total = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) total += values[i];
  atomicAdd(sum, total);
}

void reduceSum(const float* values, float* sum, int n) {
  GPU_CHECK(gpuMemset(sum, 0, sizeof(float)));
  reduceKernel<<<2, 256>>>(values, sum, n);
  GPU_CHECK(gpuGetLastError());
}
