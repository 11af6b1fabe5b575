// One thread for each row.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void multiplyKernel(const int* rowStarts, const int* columns, const float* values, const float* x, float* y,
                               int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  int end = rowStarts[row + 1];
  for (int entry = rowStarts[row]; entry < end; ++entry) sum += values[entry] * x[columns[entry]];
  y[row] = sum;
}

void multiplySparse(const int* rowStarts, const int* columns, const float* values, const float* x, float* y, int rows) {
  multiplyKernel<<<(rows + blockSize - 1) / blockSize, blockSize>>>(rowStarts, columns, values, x, y, rows);
  GPU_CHECK(gpuGetLastError());
}
