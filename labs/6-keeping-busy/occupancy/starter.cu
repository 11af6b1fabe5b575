#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

int residentBlocks(Sm sm, Block block) {
  // TODO: work out how many blocks each of the SM's resources has room for.
  return 0;
}

// TODO: the kernel is right, but leaves most of each SM empty. Find out why, and mend it.
constexpr int blockSize = 32;
constexpr int tileSize = 12000;  // Plenty, whatever the size of the block.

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
