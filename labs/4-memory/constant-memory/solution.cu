#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__constant__ float filter[taps];

// All the lanes of a warp are at the same tap, so one read of the filter serves them all.
__global__ void filterKernel(const float* signal, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < taps; ++tap) sum += filter[tap] * signal[i + tap];
  out[i] = sum;
}

void applyFilter(const float* signal, const float* weights, float* out, int n) {
  GPU_CHECK(gpuMemcpyToSymbol(filter, weights, taps * sizeof(float)));
  filterKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(signal, out, n);
  GPU_CHECK(gpuGetLastError());
}
