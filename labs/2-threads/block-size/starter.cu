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

void stirAll(const unsigned* in, unsigned* out, int n, int rounds) {
  // TODO: this is right, but uses one SM. Choose both numbers from n and from what deviceAttribute says.
  int blockSize = 1000;
  int blocks = 1;

  stirKernel<<<blocks, blockSize>>>(in, out, n, rounds);
  GPU_CHECK(gpuGetLastError());
}
