#include <gpu/gpu.h>

#include "lab.h"

// Reads one ring and writes the other, so a step needs one barrier. Each thread has several columns.
__global__ void smoothKernel(const float* in, float* out, int columns, int steps) {
  __shared__ float rings[2][maxColumns];
  int rowStart = blockIdx.x * columns;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) rings[0][i] = in[rowStart + i];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    const float* old = rings[step % 2];
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
      rings[1 - step % 2][i] = 0.25f * (old[(i + columns - 1) % columns] + old[(i + 1) % columns]) + 0.5f * old[i];
    }
    __syncthreads();
  }
  for (int i = threadIdx.x; i < columns; i += blockDim.x) out[rowStart + i] = rings[steps % 2][i];
}

void smoothRows(const float* in, float* out, int rows, int columns, int steps) {
  smoothKernel<<<rows, 64>>>(in, out, columns, steps);
  GPU_CHECK(gpuGetLastError());
}
