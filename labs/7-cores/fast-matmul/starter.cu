// This is right, but slow: each multiply-add takes two loads from shared memory.
#include <gpu/gpu.h>

#include "lab.h"

// TODO: give each thread 4 x 4 elements of c, and so the block a tile of 64 x 64.
constexpr int blockSide = 16;
constexpr int tileSize = blockSide;
constexpr int tileDepth = blockSide;

// a is rows x depth, b is depth x columns. Each block makes one tile of c.
__global__ void multiplyKernel(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  __shared__ float tileA[tileSize][tileDepth];
  __shared__ float tileB[tileDepth][tileSize];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * tileSize + y;
  int column = blockIdx.x * tileSize + x;

  float sum = 0;  // TODO: an array of sums.
  for (int start = 0; start < depth; start += tileDepth) {
    // TODO: the tiles will have several elements for each thread to load.
    tileA[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
    tileB[y][x] = start + y < depth && column < columns ? b[(start + y) * columns + column] : 0;
    __syncthreads();

    // TODO: for each k, take a few values from each tile into variables, and multiply every pair of them.
    for (int k = 0; k < tileDepth; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 block(blockSide, blockSide);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  multiplyKernel<<<grid, block>>>(a, b, c, rows, columns, depth);
  GPU_CHECK(gpuGetLastError());
}
