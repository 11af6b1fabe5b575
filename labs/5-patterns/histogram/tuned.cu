// One shared atomic for each byte keeps up with the memory only if no warp's atomic ever needs a second turn.
#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

// Large blocks share the cost of clearing and merging their counters among many threads.
constexpr int blockSize = 1024;

// Shared memory has this many banks. With a copy of the bins in each bank, and a copy for each lane, lanes never
// conflict, whatever the bytes are.
constexpr int copies = 32;

// Each load brings 16 bytes, and a thread issues two before it counts.
constexpr int loadsPerThread = 2;
constexpr int chunksPerTile = blockSize * loadsPerThread;

__global__ void __launch_bounds__(blockSize)
    histogramKernel(const unsigned char* __restrict__ bytes, unsigned* counts, size_t n) {
  __shared__ unsigned blockCounts[bins][copies];
  int copy = threadIdx.x % copies;
  for (int bin = threadIdx.x / copies; bin < bins; bin += blockSize / copies) blockCounts[bin][copy] = 0;
  __syncthreads();

  const uint4* chunks = reinterpret_cast<const uint4*>(bytes);
  int chunkCount = n / sizeof(uint4);
  for (int first = blockIdx.x * chunksPerTile + threadIdx.x; first < chunkCount; first += gridDim.x * chunksPerTile) {
    uint4 loaded[loadsPerThread];
#pragma unroll
    for (int load = 0; load < loadsPerThread; ++load) {
      if (first + load * blockSize < chunkCount) loaded[load] = chunks[first + load * blockSize];
    }
#pragma unroll
    for (int load = 0; load < loadsPerThread; ++load) {
      if (first + load * blockSize >= chunkCount) break;
      unsigned words[] = {loaded[load].x, loaded[load].y, loaded[load].z, loaded[load].w};
#pragma unroll
      for (int byte = 0; byte < 16; ++byte) atomicAdd(&blockCounts[(words[byte / 4] >> byte % 4 * 8) % bins][copy], 1);
    }
  }

  // Up to 15 bytes at the end belong to no chunk.
  size_t last = chunkCount * sizeof(uint4) + threadIdx.x;
  if (blockIdx.x == 0 && last < n) atomicAdd(&blockCounts[bytes[last]][copy], 1);
  __syncthreads();

  if (threadIdx.x >= bins) return;
  int bin = threadIdx.x;
  unsigned total = 0;
  for (int i = 0; i < copies; ++i) total += blockCounts[bin][(bin + i) % copies];  // Each lane starts in its own bank.
  atomicAdd(&counts[bin], total);
}

// As many as the GPU can run at once. More would only clear and merge more counters.
static int residentBlocks() {
  int device = 0, multiprocessors = 0, blocksOnEach = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, device));
  GPU_CHECK(gpuOccupancyMaxActiveBlocksPerMultiprocessor(&blocksOnEach, histogramKernel, blockSize, 0));
  return multiprocessors * blocksOnEach;
}

void histogram(const unsigned char* bytes, unsigned* counts, size_t n) {
  static const int mostBlocks = residentBlocks();
  int blocks = std::min<size_t>(n / sizeof(uint4) / chunksPerTile + 1, mostBlocks);
  GPU_CHECK(gpuMemsetAsync(counts, 0, bins * sizeof(unsigned)));
  histogramKernel<<<blocks, blockSize>>>(bytes, counts, n);
  GPU_CHECK(gpuGetLastError());
}
