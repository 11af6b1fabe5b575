#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 8;

// Small tiles, and a last step that is cut short in place of being filled with zeros.
__global__ void multiplyKernel(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  __shared__ float fromA[tileSize * tileSize], fromB[tileSize * tileSize];
  int y = threadIdx.x / tileSize, x = threadIdx.x % tileSize;
  int row = blockIdx.x * tileSize + y, column = blockIdx.y * tileSize + x;
  bool isInside = row < rows && column < columns;
  float sum = 0;
  for (int start = 0; start < depth; start += tileSize) {
    int count = min(tileSize, depth - start);
    __syncthreads();
    if (row < rows && x < count) fromA[threadIdx.x] = a[row * depth + start + x];
    if (column < columns && y < count) fromB[threadIdx.x] = b[(start + y) * columns + column];
    __syncthreads();
    for (int k = 0; isInside && k < count; ++k) sum += fromA[y * tileSize + k] * fromB[k * tileSize + x];
  }
  if (isInside) c[row * columns + column] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 grid((rows + tileSize - 1) / tileSize, (columns + tileSize - 1) / tileSize);
  multiplyKernel<<<grid, tileSize * tileSize>>>(a, b, c, rows, columns, depth);
}
