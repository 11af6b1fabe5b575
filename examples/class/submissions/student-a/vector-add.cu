#include <gpu/gpu.h>

#include "lab.h"

__global__ void add(const float* x, const float* y, float* z, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  z[i] = x[i] + y[i];
}

void vectorAdd(const float* a, const float* b, float* sum, int n) {
  if (n == 0) return;
  float* x;
  GPU_CHECK(gpuMalloc(&x, 3 * sizeof(float) * n));
  float* y = x + n;
  float* z = y + n;
  GPU_CHECK(gpuMemcpy(x, a, sizeof(float) * n, gpuMemcpyHostToDevice));
  GPU_CHECK(gpuMemcpy(y, b, sizeof(float) * n, gpuMemcpyHostToDevice));
  add<<<(n + 127) / 128, 128>>>(x, y, z, n);
  GPU_CHECK(gpuMemcpy(sum, z, sizeof(float) * n, gpuMemcpyDeviceToHost));
  GPU_CHECK(gpuFree(x));
}
