#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// Right, and at full occupancy. But each thread starts one load, and then has nothing to do until it is back.
__global__ void scaleKernel(const float* in, float* out, int n, float factor) {
  // TODO: loop over the array, and in each round start many loads before using any of them.
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void scale(const float* in, float* out, int n, float factor) {
  // TODO: launch a quarter of the threads that the SMs can hold. gpuDeviceGetAttribute knows how many that is.
  int blocks = (n + blockSize - 1) / blockSize;
  scaleKernel<<<blocks, blockSize>>>(in, out, n, factor);
  GPU_CHECK(gpuGetLastError());
}
