#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// Each lane gets the sum of its own value and those of the lanes below it.
__device__ unsigned warpScan(unsigned value) {
  for (int distance = 1; distance < gpuWarpSize(); distance *= 2) {
    unsigned below = gpuShflUp(value, distance);
    if (gpuLaneId() >= distance) value += below;
  }
  return value;
}

// Each thread gets the sum of its own value and those of the threads below it in the block.
__device__ unsigned blockScan(unsigned value) {
  __shared__ unsigned warpTotals[blockSize / gpuMinWarpSize];
  int warp = threadIdx.x / gpuWarpSize();

  value = warpScan(value);
  if (gpuLaneId() == gpuWarpSize() - 1) warpTotals[warp] = value;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) value += warpTotals[earlier];
  return value;
}

// Scans each tile of blockSize values by itself, and keeps its total. in and out may be the same array.
__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* tileTotals, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  unsigned sum = blockScan(i < n ? in[i] : 0);
  if (i < n) out[i] = sum;
  if (threadIdx.x == blockSize - 1) tileTotals[blockIdx.x] = sum;
}

// Adds to each tile the total of all the tiles before it.
__global__ void addEarlierTilesKernel(unsigned* out, const unsigned* scannedTotals, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += scannedTotals[blockIdx.x - 1];
}

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  if (n == 0) return;
  int tiles = (n + blockSize - 1) / blockSize;
  unsigned* tileTotals = scratch;
  scanTilesKernel<<<tiles, blockSize>>>(in, out, tileTotals, n);
  GPU_CHECK(gpuGetLastError());
  if (tiles == 1) return;

  prefixSum(tileTotals, tileTotals, tiles, scratch + tiles);  // The same problem, but blockSize times smaller.
  addEarlierTilesKernel<<<tiles, blockSize>>>(out, tileTotals, n);
  GPU_CHECK(gpuGetLastError());
}
