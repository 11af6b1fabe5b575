#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// The entries of a row are rowStarts[row], ..., rowStarts[row + 1] - 1.
__global__ void multiplyKernel(const int* rowStarts, const int* columns, const float* values, const float* x, float* y,
                               int rows) {
  // TODO, first: let one thread multiply each entry of its row by the element of x for that column, and add them up.
  // TODO, second: let several lanes share each row.
}

void multiplySparse(const int* rowStarts, const int* columns, const float* values, const float* x, float* y, int rows) {
  // TODO, second: launch enough threads for that.
  multiplyKernel<<<(rows + blockSize - 1) / blockSize, blockSize>>>(rowStarts, columns, values, x, y, rows);
  GPU_CHECK(gpuGetLastError());
}
