#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// Each lane gets the sum of its own value and those of the lanes below it.
__device__ unsigned warpScan(unsigned value) {
  // TODO: add the value from 1 lane below, then from 2, 4, ..., wherever there is such a lane.
  return value;
}

// Each thread gets the sum of its own value and those of the threads below it in the block.
__device__ unsigned blockScan(unsigned value) {
  value = warpScan(value);
  // TODO: pass each warp's total through shared memory, and add those of the earlier warps.
  return value;
}

// Scans each tile of blockSize values by itself, and keeps its total. in and out may be the same array.
__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* tileTotals, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  unsigned sum = blockScan(i < n ? in[i] : 0);
  if (i < n) out[i] = sum;
  if (threadIdx.x == blockSize - 1) tileTotals[blockIdx.x] = sum;
}

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  if (n == 0) return;
  int tiles = (n + blockSize - 1) / blockSize;
  unsigned* tileTotals = scratch;
  scanTilesKernel<<<tiles, blockSize>>>(in, out, tileTotals, n);
  GPU_CHECK(gpuGetLastError());

  // TODO: if there are several tiles, scan their totals. There may be more of those than one block has threads.
  // TODO: in a second kernel, add to each tile the total of all the tiles before it.
}
