#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

__global__ void addPairs(const float* left, float* right, int count) {
  for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < count; k += gridDim.x * blockDim.x) right[k] += left[k];
}

void vectorAdd(const float* a, const float* b, float* sum, int n) {
  if (n <= 0) return;
  float* both;
  GPU_CHECK(gpuMallocManaged(&both, 2 * sizeof(float) * n));
  std::copy_n(a, n, both);
  std::copy_n(b, n, both + n);
  addPairs<<<32, 64>>>(both, both + n, n);
  GPU_CHECK(gpuDeviceSynchronize());
  std::copy_n(both + n, n, sum);
  GPU_CHECK(gpuFree(both));
}
