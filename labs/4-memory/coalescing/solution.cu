#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// The lanes of a warp differ in threadIdx.x, so that is what must count along a row.
__global__ void addMatricesKernel(const float* a, const float* b, float* sum, int rows, int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  int i = row * columns + column;
  sum[i] = a[i] + b[i];
}

void addMatrices(const float* a, const float* b, float* sum, int rows, int columns) {
  dim3 block(64, blockSize / 64);
  dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  addMatricesKernel<<<grid, block>>>(a, b, sum, rows, columns);
  GPU_CHECK(gpuGetLastError());
}

// One warp for each row: blockDim.x is the warp size.
__global__ void sumRowsKernel(const float* matrix, float* sums, int rows, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  int lane = threadIdx.x;
  if (row >= rows) return;  // A whole warp leaves, so no shuffle misses a lane.

  float sum = 0;
  for (int column = lane; column < columns; column += gpuWarpSize()) sum += matrix[row * columns + column];
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) sum += gpuShflDown(sum, distance);
  if (lane == 0) sums[row] = sum;
}

void sumRows(const float* matrix, float* sums, int rows, int columns) {
  int lanes = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&lanes, gpuDevAttrWarpSize, 0));
  dim3 block(lanes, blockSize / lanes);
  sumRowsKernel<<<(rows + block.y - 1) / block.y, block>>>(matrix, sums, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
