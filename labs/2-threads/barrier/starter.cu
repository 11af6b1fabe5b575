#include <gpu/gpu.h>

#include "lab.h"

// Each block smooths one row, and each thread looks after one column.
__global__ void smoothKernel(const float* in, float* out, int columns, int steps) {
  __shared__ float ring[maxColumns];
  int column = threadIdx.x;
  int left = (column + columns - 1) % columns;
  int right = (column + 1) % columns;
  if (column >= columns) return;

  // TODO: this would be right if all threads moved in step, but they do not. Make it so.
  ring[column] = in[blockIdx.x * columns + column];
  for (int step = 0; step < steps; ++step) {
    ring[column] = (ring[left] + 2 * ring[column] + ring[right]) / 4;
  }
  out[blockIdx.x * columns + column] = ring[column];
}

void smoothRows(const float* in, float* out, int rows, int columns, int steps) {
  smoothKernel<<<rows, maxColumns>>>(in, out, columns, steps);
  GPU_CHECK(gpuGetLastError());
}
