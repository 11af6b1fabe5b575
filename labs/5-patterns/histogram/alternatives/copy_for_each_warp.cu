// A fixed grid of large blocks, with counters for each warp. Empty bins are not merged.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 512;
constexpr int blocks = 600;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned warpCounts[blockSize / gpuMinWarpSize][bins];
  if (blockIdx.x * blockSize >= n) return;
  unsigned* mine = warpCounts[threadIdx.x / gpuWarpSize()];
  for (int bin = gpuLaneId(); bin < bins; bin += gpuWarpSize()) mine[bin] = 0;
  gpuSyncWarp();
  for (size_t i = blockIdx.x * blockSize + threadIdx.x; i < n; i += blocks * blockSize) atomicAdd(&mine[bytes[i]], 1);
  __syncthreads();

  if (threadIdx.x >= bins) return;
  unsigned total = 0;
  for (int warp = 0; warp < blockSize / gpuWarpSize(); ++warp) total += warpCounts[warp][threadIdx.x];
  if (total != 0) atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const unsigned char* bytes, unsigned* counts, size_t n) {
  GPU_CHECK(gpuMemset(counts, 0, bins * sizeof(unsigned)));
  histogramKernel<<<blocks, blockSize>>>(bytes, counts, n);
  GPU_CHECK(gpuGetLastError());
}
