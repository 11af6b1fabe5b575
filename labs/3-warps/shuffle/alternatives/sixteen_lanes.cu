#include <gpu/gpu.h>
#include <math.h>

#include "lab.h"

constexpr int groupSize = 16;
constexpr int blockSize = 128;

// Each group of 16 lanes takes a row, folds it down to its first lane, and hears the result from there.
__global__ void subtractKernel(const float* in, float* out, int rows, int columns) {
  int place = threadIdx.x % groupSize;
  int row = (blockIdx.x * blockSize + threadIdx.x) / groupSize;
  int end = row < rows ? columns : 0;

  float largest = -INFINITY;
  for (int i = place; i < end; i += groupSize) largest = fmaxf(largest, in[row * columns + i]);
  for (int distance = groupSize / 2; distance > 0; distance /= 2) {
    largest = fmaxf(largest, gpuShflDown(largest, distance, groupSize));
  }
  largest = gpuShfl(largest, 0, groupSize);
  for (int i = place; i < end; i += groupSize) out[row * columns + i] = in[row * columns + i] - largest;
}

void subtractRowMax(const float* in, float* out, int rows, int columns) {
  subtractKernel<<<rows * groupSize / blockSize + 1, blockSize>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
