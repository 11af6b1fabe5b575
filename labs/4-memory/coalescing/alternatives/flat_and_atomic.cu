#include <gpu/gpu.h>

#include "lab.h"

__global__ void addKernel(const float* a, const float* b, float* sum, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum[i] = a[i] + b[i];
}

void addMatrices(const float* a, const float* b, float* sum, int rows, int columns) {
  addKernel<<<20, 96>>>(a, b, sum, rows * columns);
}

// Eight lanes share a row, which is one sector at a time if the row starts on one, and else two.
__global__ void sumRowsKernel(const float* matrix, float* sums, int rows, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += blockDim.x) sum += matrix[row * columns + column];
  atomicAdd(&sums[row], sum);
}

void sumRows(const float* matrix, float* sums, int rows, int columns) {
  GPU_CHECK(gpuMemset(sums, 0, rows * sizeof(float)));
  sumRowsKernel<<<(rows + 15) / 16, dim3(8, 16)>>>(matrix, sums, rows, columns);
}
