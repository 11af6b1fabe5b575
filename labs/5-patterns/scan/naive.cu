// The ladder's first step: a pass over the whole array for each doubling of the distance.
#include <gpu/gpu.h>

#include <utility>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void addFromBelowKernel(const unsigned* from, unsigned* to, int n, int distance) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned*) {
  if (n == 0) return;
  gpu::Buffer<unsigned> spare(n);
  unsigned* from = spare.data();
  unsigned* to = out;
  GPU_CHECK(gpuMemcpy(from, in, spare.bytes(), gpuMemcpyDeviceToDevice));
  for (int distance = 1; distance < n; distance *= 2) {
    addFromBelowKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(from, to, n, distance);
    GPU_CHECK(gpuGetLastError());
    std::swap(from, to);
  }
  if (from != out) GPU_CHECK(gpuMemcpy(out, from, spare.bytes(), gpuMemcpyDeviceToDevice));
}
