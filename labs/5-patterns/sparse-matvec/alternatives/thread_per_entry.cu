#include <gpu/gpu.h>

#include "lab.h"

// The entries are shared out evenly. Each finds its row by a binary search, and adds itself to it.
__global__ void multiplyKernel(const int* rowStarts, const int* columns, const float* values, const float* x, float* y,
                               int rows) {
  int entries = rowStarts[rows];
  for (int entry = blockIdx.x * blockDim.x + threadIdx.x; entry < entries; entry += gridDim.x * blockDim.x) {
    int row = 0;
    for (int after = rows; after - row > 1;) {
      int middle = (row + after) / 2;
      (rowStarts[middle] <= entry ? row : after) = middle;
    }
    atomicAdd(&y[row], values[entry] * x[columns[entry]]);
  }
}

void multiplySparse(const int* rowStarts, const int* columns, const float* values, const float* x, float* y, int rows) {
  GPU_CHECK(gpuMemset(y, 0, rows * sizeof(float)));
  multiplyKernel<<<16, 128>>>(rowStarts, columns, values, x, y, rows);
}
