// No shuffles: a fixed grid strides over the values, and each block adds in a tree in shared memory.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 128;
constexpr int blocks = 40;

__global__ void reduceKernel(const float* values, float* sum, int n) {
  __shared__ float partial[blockSize];
  int thread = threadIdx.x;
  partial[thread] = 0;
  for (int i = blockIdx.x * blockSize + thread; i < n; i += blocks * blockSize) partial[thread] += values[i];
  for (int half = blockSize / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) partial[thread] += partial[thread + half];
  }
  if (thread == 0) atomicAdd(sum, partial[0]);
}

void reduceSum(const float* values, float* sum, int n) {
  GPU_CHECK(gpuMemset(sum, 0, sizeof(float)));
  reduceKernel<<<blocks, blockSize>>>(values, sum, n);
  GPU_CHECK(gpuGetLastError());
}
