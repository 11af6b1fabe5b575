#include <gpu/gpu.h>

#include "lab.h"

__global__ void addToKernel(float* total, const float* more, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) total[i] += more[i];
}

void vectorAdd(const float* a, const float* b, float* sum, int n) {
  gpu::Buffer<float> total(a, n), more(b, n);
  addToKernel<<<20, 128>>>(total.data(), more.data(), n);
  GPU_CHECK(gpuGetLastError());
  total.copyTo(sum);
}
