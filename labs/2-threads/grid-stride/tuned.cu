// saxpy does two operations for every 12 bytes, so all that matters is keeping the memory busy.
#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

// A block takes one long tile at a time: memory is fastest when the accesses under way lie close together.
constexpr int blockSize = 1024;
constexpr int quadsPerThread = 2;
constexpr int quadsPerTile = blockSize * quadsPerThread;

__device__ float4 multiplyAdd(float a, float4 x, float4 y) {
  return make_float4(a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w);
}

// The 1 says that one block on each multiprocessor is enough, so the compiler need not save registers.
__global__ void __launch_bounds__(blockSize, gpuMinBlocks(blockSize, 1))
    saxpyKernel(float a, const float* __restrict__ x, float* __restrict__ y, size_t n) {
  // A quad is four floats, which one instruction loads or stores.
  const float4* xQuads = reinterpret_cast<const float4*>(x);
  float4* yQuads = reinterpret_cast<float4*>(y);
  size_t quads = n / 4;

  size_t stride = size_t(gridDim.x) * quadsPerTile;
  for (size_t first = size_t(blockIdx.x) * quadsPerTile + threadIdx.x; first < quads; first += stride) {
    // All the loads come before the first store, so that they are under way together.
    float4 xLoaded[quadsPerThread], yLoaded[quadsPerThread];
#pragma unroll
    for (int k = 0; k < quadsPerThread; ++k) {
      size_t i = first + k * blockSize;
      if (i < quads) xLoaded[k] = xQuads[i];
      if (i < quads) yLoaded[k] = yQuads[i];
    }
#pragma unroll
    for (int k = 0; k < quadsPerThread; ++k) {
      size_t i = first + k * blockSize;
      if (i < quads) yQuads[i] = multiplyAdd(a, xLoaded[k], yLoaded[k]);
    }
  }

  // Up to three floats at the end belong to no quad.
  size_t last = quads * 4 + threadIdx.x;
  if (blockIdx.x == 0 && last < n) y[last] = a * x[last] + y[last];
}

void saxpy(float a, const float* x, float* y, size_t n, int maxBlocks) {
  // A block for each tile, if that is allowed: the GPU then hands out the tiles as multiprocessors come free.
  int blocks = std::min<size_t>(n / 4 / quadsPerTile + 1, maxBlocks);
  saxpyKernel<<<blocks, blockSize>>>(a, x, y, n);
  GPU_CHECK(gpuGetLastError());
}
