#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 32;

// a is rows x depth, b is depth x columns. Each block makes one tile of c, and each thread one element.
__global__ void multiplyKernel(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  int row = blockIdx.y * tileSize + threadIdx.y;
  int column = blockIdx.x * tileSize + threadIdx.x;
  if (row >= rows || column >= columns) return;

  // This is correct, but it fetches both factors of every product from global memory.
  // TODO: go along the depth a tile at a time. Let the block load a tile of a and a tile of b into shared memory, and
  // take the factors from there.
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k * columns + column];
  c[row * columns + column] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 block(tileSize, tileSize);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  multiplyKernel<<<grid, block>>>(a, b, c, rows, columns, depth);
  GPU_CHECK(gpuGetLastError());
}
