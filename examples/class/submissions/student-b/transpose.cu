#include <gpu/gpu.h>

#include "lab.h"

constexpr int side = 32;

__global__ void transposeTile(const float* in, float* out, int height, int width) {
  __shared__ float staged[side * (side + 1)];
  int lane = threadIdx.x % side, line = threadIdx.x / side;
  int y = side * blockIdx.y, x = side * blockIdx.x;
  if (x + lane < width && y + line < height) staged[line * (side + 1) + lane] = in[(y + line) * width + x + lane];
  if (y + lane < height && x + line < width) out[(x + line) * height + y + lane] = staged[lane * (side + 1) + line];
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 tiles(1 + (columns - 1) / side, 1 + (rows - 1) / side);
  transposeTile<<<tiles, side * side>>>(in, out, rows, columns);
}
