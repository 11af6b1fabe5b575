#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 64;
constexpr int outputsPerThread = 8;
constexpr int outputsPerBlock = blockSize * outputsPerThread;

__constant__ float filter[taps];

// The block's stretch of the signal goes to shared memory, and each weight that is read serves eight outputs.
__global__ void filterKernel(const float* signal, float* out, int n) {
  __shared__ float stretch[outputsPerBlock + taps];
  int first = blockIdx.x * outputsPerBlock;
  for (int i = threadIdx.x; i < outputsPerBlock + taps - 1; i += blockSize) {
    stretch[i] = first + i < n + taps - 1 ? signal[first + i] : 0;
  }
  __syncthreads();

  float sums[outputsPerThread] = {};
  for (int tap = 0; tap < taps; ++tap) {
    for (int k = 0; k < outputsPerThread; ++k) sums[k] += filter[tap] * stretch[k * blockSize + threadIdx.x + tap];
  }
  for (int k = 0; k < outputsPerThread; ++k) {
    int i = first + k * blockSize + threadIdx.x;
    if (i < n) out[i] = sums[k];
  }
}

void applyFilter(const float* signal, const float* weights, float* out, int n) {
  GPU_CHECK(gpuMemcpyToSymbol(filter, weights, taps * sizeof(float)));
  filterKernel<<<(n + outputsPerBlock - 1) / outputsPerBlock, blockSize>>>(signal, out, n);
}
