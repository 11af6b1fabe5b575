#include <gpu/gpu.h>

#include "lab.h"

// Both kernels give the right result, and both move far more memory than they use.

constexpr int blockSize = 256;

// TODO: change which element each thread takes, so that neighbouring lanes use neighbouring addresses.
__global__ void addMatricesKernel(const float* a, const float* b, float* sum, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  int i = row * columns + column;
  sum[i] = a[i] + b[i];
}

void addMatrices(const float* a, const float* b, float* sum, int rows, int columns) {
  dim3 block(64, blockSize / 64);
  dim3 grid((rows + block.x - 1) / block.x, (columns + block.y - 1) / block.y);
  addMatricesKernel<<<grid, block>>>(a, b, sum, rows, columns);
  GPU_CHECK(gpuGetLastError());
}

// TODO: let several lanes share a row, and then add their sums together.
__global__ void sumRowsKernel(const float* matrix, float* sums, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int column = 0; column < columns; ++column) sum += matrix[row * columns + column];
  sums[row] = sum;
}

void sumRows(const float* matrix, float* sums, int rows, int columns) {
  sumRowsKernel<<<(rows + blockSize - 1) / blockSize, blockSize>>>(matrix, sums, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
