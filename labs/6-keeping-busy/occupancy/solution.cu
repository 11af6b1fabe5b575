#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

int residentBlocks(Sm sm, Block block) {
  int warps = (block.threads + sm.warpSize - 1) / sm.warpSize;
  int bySlots = std::min(sm.maxWarps / warps, sm.maxBlocks);
  int byRegisters = sm.registers / (warps * sm.warpSize * block.registersPerThread);
  int bySharedMemory = block.sharedBytes > 0 ? sm.sharedBytes / block.sharedBytes : bySlots;
  return std::min({bySlots, byRegisters, bySharedMemory});
}

constexpr int blockSize = 256;  // Enough warps that the SM runs out of those before it does of blocks.
constexpr int tileSize = blockSize + 2 * radius;  // No more than the block uses.

__global__ void windowSumsKernel(const float* in, float* out, int n) {
  __shared__ float tile[tileSize];
  int first = blockIdx.x * blockSize;

  // The block's own elements, and `radius` more on each side.
  for (int slot = threadIdx.x; slot < blockSize + 2 * radius; slot += blockSize) {
    int source = first - radius + slot;
    tile[slot] = source >= 0 && source < n ? in[source] : 0;
  }
  __syncthreads();

  float sum = 0;
  for (int offset = 0; offset <= 2 * radius; ++offset) sum += tile[threadIdx.x + offset];
  int i = first + threadIdx.x;
  if (i < n) out[i] = sum;
}

void windowSums(const float* in, float* out, int n) {
  windowSumsKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(in, out, n);
  GPU_CHECK(gpuGetLastError());
}
