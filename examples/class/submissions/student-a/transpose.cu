#include <gpu/gpu.h>

#include "lab.h"

__global__ void flip(const float* in, float* out, int rows, int columns) {
  __shared__ float patch[32][33];
  int x = threadIdx.x;
  int top = 32 * blockIdx.y;
  int left = 32 * blockIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8) {
    if (top + y < rows && left + x < columns) patch[x][y] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = patch[y][x];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  flip<<<dim3((columns + 31) / 32, (rows + 31) / 32), dim3(32, 8)>>>(in, out, rows, columns);
}
