#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// One warp for each row: blockDim.x is the warp size.
__global__ void multiplyKernel(const int* rowStarts, const int* columns, const float* values, const float* x, float* y,
                               int rows) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  int lane = threadIdx.x;
  if (row >= rows) return;  // A whole warp leaves, so no shuffle misses a lane.

  float sum = 0;
  int end = rowStarts[row + 1];
  for (int entry = rowStarts[row] + lane; entry < end; entry += gpuWarpSize()) {
    sum += values[entry] * x[columns[entry]];
  }
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) sum += gpuShflDown(sum, distance);
  if (lane == 0) y[row] = sum;
}

void multiplySparse(const int* rowStarts, const int* columns, const float* values, const float* x, float* y, int rows) {
  int lanes = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&lanes, gpuDevAttrWarpSize, 0));
  dim3 block(lanes, blockSize / lanes);
  multiplyKernel<<<(rows + block.y - 1) / block.y, block>>>(rowStarts, columns, values, x, y, rows);
  GPU_CHECK(gpuGetLastError());
}
