#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__constant__ float filter[maxTaps];

// All the lanes of a warp are at the same tap, so one read of the filter serves them all.
__global__ void filterKernel(const float* signal, float* out, int n, int taps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int tap = 0; tap < taps; ++tap) sum += filter[tap] * signal[i + tap];
  out[i] = sum;
}

void applyFilter(const float* signal, const float* weights, float* out, int n, int taps) {
  GPU_CHECK(gpuMemcpyToSymbol(filter, weights, taps * sizeof(float)));
  filterKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(signal, out, n, taps);
  GPU_CHECK(gpuGetLastError());
}
