// A warp for each row, which finds the largest value and the sum in one pass, with the fast exponential.
#include <float.h>
#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 128;

__global__ void softmaxKernel(const float* in, float* out, int rows, int columns) {
  int warps = blockSize / gpuWarpSize();
  for (size_t row = blockIdx.x * warps + threadIdx.x / gpuWarpSize(); row < size_t(rows); row += gridDim.x * warps) {
    float largest = -FLT_MAX, sum = 0;
    auto include = [&](float otherLargest, float otherSum) {
      float both = fmaxf(largest, otherLargest);
      sum = sum * __expf(largest - both) + otherSum * __expf(otherLargest - both);
      largest = both;
    };
    for (int i = gpuLaneId(); i < columns; i += gpuWarpSize()) include(in[row * columns + i], 1);
    for (int bit = 1; bit < gpuWarpSize(); bit *= 2) include(gpuShflXor(largest, bit), gpuShflXor(sum, bit));
    for (int i = gpuLaneId(); i < columns; i += gpuWarpSize()) {
      out[row * columns + i] = __expf(in[row * columns + i] - largest) * (1 / sum);
    }
  }
}

void softmax(const float* in, float* out, int rows, int columns) {
  softmaxKernel<<<rows / 4 + 1, blockSize>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
