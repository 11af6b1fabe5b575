#include <gpu/cooperative_groups.h>
#include <gpu/gpu.h>

#include "lab.h"

namespace cg = cooperative_groups;

constexpr int blockSize = 256;
constexpr int tileSize = 16;

// Every thread of the tile gets the tile's largest value.
__device__ int tileMax(cg::thread_block_tile<tileSize> tile, int value) {
  // TODO: a butterfly of tile.shfl_xor.
  return value;
}

__global__ void normaliseKernel(const int* samples, float* out, int* peak, int n) {
  cg::grid_group grid = cg::this_grid();

  // TODO: find the loudest of this thread's samples, and then of its tile's.
  // TODO: let one thread of each tile raise *peak to that, with atomicMax.
  // TODO: wait until *peak is final.

  float fullVolume = *peak;
  for (int i = grid.thread_rank(); i < n; i += grid.size()) out[i] = samples[i] / fullVolume;
}

// The most blocks of the kernel that the GPU can run at the same time.
int residentBlocks() {
  int multiprocessors = 0;
  int blocksOnEach = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  GPU_CHECK(gpuOccupancyMaxActiveBlocksPerMultiprocessor(&blocksOnEach, normaliseKernel, blockSize, 0));
  return multiprocessors * blocksOnEach;
}

void normalise(const int* samples, float* out, int* peak, int n) {
  GPU_CHECK(gpuMemset(peak, 0, sizeof(int)));
  // TODO: a kernel that synchronises its grid needs another kind of launch, and cannot have any number of blocks.
  int blocks = (n + blockSize - 1) / blockSize;
  normaliseKernel<<<blocks, blockSize>>>(samples, out, peak, n);
  GPU_CHECK(gpuGetLastError());
}
