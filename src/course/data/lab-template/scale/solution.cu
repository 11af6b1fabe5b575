#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void scaleKernel(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void scale(const float* in, float* out, float factor, int n) {
  if (n == 0) return;
  scaleKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(in, out, factor, n);
  GPU_CHECK(gpuGetLastError());
}
