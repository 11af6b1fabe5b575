// Tiles of 16 x 16 with no padding, turned on the way in, by blocks with one dimension.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int side = 16;
constexpr int blockSize = 64;

__global__ void transposeKernel(const float* in, float* out, int rows, int columns) {
  __shared__ float turned[side][side];
  int firstRow = blockIdx.y * side, firstColumn = blockIdx.x * side, x = threadIdx.x % side;
  for (int y = threadIdx.x / side; y < side; y += blockSize / side) {
    if (firstRow + y < rows && firstColumn + x < columns) turned[x][y] = in[(firstRow + y) * columns + firstColumn + x];
  }
  __syncthreads();
  for (int y = threadIdx.x / side; y < side; y += blockSize / side) {
    if (firstColumn + y < columns && firstRow + x < rows) out[(firstColumn + y) * rows + firstRow + x] = turned[y][x];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  transposeKernel<<<dim3(columns / side + 1, rows / side + 1), blockSize>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
