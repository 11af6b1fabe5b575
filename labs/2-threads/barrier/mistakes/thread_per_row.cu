#include <gpu/gpu.h>

#include "lab.h"

__global__ void smoothKernel(const float* in, float* out, int rows, int columns, int steps) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float ring[maxColumns];
  for (int i = 0; i < columns; ++i) ring[i] = in[row * columns + i];
  for (int step = 0; step < steps; ++step) {
    float first = ring[0], left = ring[columns - 1];
    for (int i = 0; i < columns; ++i) {
      float value = ring[i];
      ring[i] = (left + 2 * value + (i + 1 < columns ? ring[i + 1] : first)) / 4;
      left = value;
    }
  }
  for (int i = 0; i < columns; ++i) out[row * columns + i] = ring[i];
}

void smoothRows(const float* in, float* out, int rows, int columns, int steps) {
  smoothKernel<<<(rows + 63) / 64, 64>>>(in, out, rows, columns, steps);
}
