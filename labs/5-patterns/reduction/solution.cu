#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// Lane 0 gets the sum over its warp. Each step folds the upper half of the remaining lanes onto the lower half.
__device__ float warpSum(float value) {
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) value += gpuShflDown(value, distance);
  return value;
}

__global__ void reduceKernel(const float* values, float* sum, int n) {
  __shared__ float warpSums[blockSize / gpuMinWarpSize];  // The narrowest warps are the most numerous.
  int lane = threadIdx.x % gpuWarpSize();
  int warp = threadIdx.x / gpuWarpSize();
  int warps = blockSize / gpuWarpSize();

  // A thread with no value must still take part in the shuffles, so it adds 0 instead of returning.
  int i = blockIdx.x * blockSize + threadIdx.x;
  float total = warpSum(i < n ? values[i] : 0);
  if (lane == 0) warpSums[warp] = total;
  __syncthreads();

  if (warp == 0) {
    total = warpSum(lane < warps ? warpSums[lane] : 0);
    if (lane == 0) atomicAdd(sum, total);  // Other blocks are adding to *sum at the same time.
  }
}

void reduceSum(const float* values, float* sum, int n) {
  GPU_CHECK(gpuMemset(sum, 0, sizeof(float)));
  if (n == 0) return;
  reduceKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(values, sum, n);
  GPU_CHECK(gpuGetLastError());
}
