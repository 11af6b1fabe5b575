#include <gpu/gpu.h>

#include "lab.h"

__global__ void moveElement(const float* in, float* out, int rows, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) out[i % columns * rows + i / columns] = in[i];
}

void transpose(const float* in, float* out, int rows, int columns) {
  moveElement<<<(rows * columns + 255) / 256, 256>>>(in, out, rows, columns);
}
