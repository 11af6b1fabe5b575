#include <gpu/gpu.h>

#include "lab.h"

// Adds blocks for as long as one more fits.
int residentBlocks(Sm sm, Block block) {
  int warps = 1;
  while (warps * sm.warpSize < block.threads) ++warps;
  auto fit = [&](int blocks) {
    return blocks <= sm.maxBlocks && blocks * warps <= sm.maxWarps && blocks * block.sharedBytes <= sm.sharedBytes &&
           blocks * warps * sm.warpSize * block.registersPerThread <= sm.registers;
  };
  int blocks = 0;
  while (fit(blocks + 1)) ++blocks;
  return blocks;
}

// Leaves the reuse to the cache.
__global__ void windowSumsKernel(const float* in, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float sum = 0;
    for (int j = max(i - radius, 0); j <= min(i + radius, n - 1); ++j) sum += in[j];
    out[i] = sum;
  }
}

void windowSums(const float* in, float* out, int n) {
  int blocks, blockSize;
  GPU_CHECK(gpuOccupancyMaxPotentialBlockSize(&blocks, &blockSize, windowSumsKernel));
  windowSumsKernel<<<min(blocks, (n + blockSize - 1) / blockSize), blockSize>>>(in, out, n);
  GPU_CHECK(gpuGetLastError());
}
