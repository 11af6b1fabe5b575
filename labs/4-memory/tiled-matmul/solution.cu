#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 32;

// a is rows x depth, b is depth x columns. Each block makes one tile of c, and each thread one element.
__global__ void multiplyKernel(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  __shared__ float tileA[tileSize][tileSize];
  __shared__ float tileB[tileSize][tileSize];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * tileSize + y;
  int column = blockIdx.x * tileSize + x;

  // A thread outside c stays, because it loads elements that others need.
  float sum = 0;
  for (int start = 0; start < depth; start += tileSize) {
    tileA[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
    tileB[y][x] = start + y < depth && column < columns ? b[(start + y) * columns + column] : 0;
    __syncthreads();  // The tiles are full.

    for (int k = 0; k < tileSize; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();  // Everyone has finished with them.
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 block(tileSize, tileSize);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  multiplyKernel<<<grid, block>>>(a, b, c, rows, columns, depth);
  GPU_CHECK(gpuGetLastError());
}
