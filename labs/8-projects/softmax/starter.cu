#include <gpu/gpu.h>
#include <math.h>

#include "lab.h"

constexpr int blockSize = 256;

// The formula as it is written, with a thread for each row. It overflows, and its accesses are not coalesced.
// TODO: give each row a block, or a warp.
__global__ void softmaxKernel(const float* in, float* out, int rows, int columns) {
  int row = blockIdx.x * blockSize + threadIdx.x;
  if (row >= rows) return;
  in += size_t(row) * columns;
  out += size_t(row) * columns;

  // TODO: find the row's largest value, and subtract it before each expf.
  // TODO: let the threads share the sum, and give all of them the result.
  float sum = 0;
  for (int i = 0; i < columns; ++i) sum += expf(in[i]);
  for (int i = 0; i < columns; ++i) out[i] = expf(in[i]) / sum;
}

void softmax(const float* in, float* out, int rows, int columns) {
  softmaxKernel<<<(rows + blockSize - 1) / blockSize, blockSize>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
