// A flat block, a tile that is not square, and for each thread 2 x 4 elements that lie side by side.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileRows = 16, tileColumns = 32, tileDepth = 8;
constexpr int threadRows = 2, threadColumns = 4;
constexpr int threadsAcross = tileColumns / threadColumns;
constexpr int blockSize = tileRows / threadRows * threadsAcross;

template <int height, int width>
__device__ void loadTile(float (&tile)[height][width], const float* matrix, int rows, int columns, int top, int left) {
  for (int i = threadIdx.x; i < height * width; i += blockSize) {
    int row = top + i / width, column = left + i % width;
    tile[i / width][i % width] = row < rows && column < columns ? matrix[row * columns + column] : 0;
  }
}

__global__ void multiplyKernel(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  __shared__ float tileA[tileRows][tileDepth];
  __shared__ float tileB[tileDepth][tileColumns];
  int top = blockIdx.y * tileRows, left = blockIdx.x * tileColumns;
  int y = threadIdx.x / threadsAcross * threadRows, x = threadIdx.x % threadsAcross * threadColumns;

  float sums[threadRows * threadColumns] = {};
  for (int start = 0; start < depth; start += tileDepth) {
    __syncthreads();
    loadTile(tileA, a, rows, depth, top, start);
    loadTile(tileB, b, depth, columns, start, left);
    __syncthreads();
    for (int k = 0; k < min(tileDepth, depth - start); ++k) {
      for (int i = 0; i < threadRows * threadColumns; ++i) {
        sums[i] += tileA[y + i / threadColumns][k] * tileB[k][x + i % threadColumns];
      }
    }
  }
  for (int i = 0; i < threadRows * threadColumns; ++i) {
    int row = top + y + i / threadColumns, column = left + x + i % threadColumns;
    if (row < rows && column < columns) c[row * columns + column] = sums[i];
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 grid((columns + tileColumns - 1) / tileColumns, (rows + tileRows - 1) / tileRows);
  multiplyKernel<<<grid, blockSize>>>(a, b, c, rows, columns, depth);
  GPU_CHECK(gpuGetLastError());
}
