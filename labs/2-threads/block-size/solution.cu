#include <gpu/gpu.h>

#include "lab.h"

// A grid-stride loop: right for a launch of any shape.
__global__ void stirKernel(const unsigned* in, unsigned* out, int n, int rounds) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned bits = in[i];
    for (int round = 0; round < rounds; ++round) bits = stir(bits);
    out[i] = bits;
  }
}

int deviceAttribute(gpuDeviceAttr attribute) {
  int value = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&value, attribute, 0));
  return value;
}

int blocksFor(int n, int blockSize) { return (n + blockSize - 1) / blockSize; }

void stirAll(const unsigned* in, unsigned* out, int n, int rounds) {
  if (n == 0) return;
  int multiprocessors = deviceAttribute(gpuDevAttrMultiProcessorCount);
  int lanes = deviceAttribute(gpuDevAttrWarpSize);

  // Start from a size that suits most kernels, and halve it while SMs would be left without a block.
  int blockSize = 256;
  while (blockSize > lanes && blocksFor(n, blockSize) < multiprocessors) blockSize /= 2;

  stirKernel<<<blocksFor(n, blockSize), blockSize>>>(in, out, n, rounds);
  GPU_CHECK(gpuGetLastError());
}
