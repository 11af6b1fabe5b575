#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// TODO: declare room for maxTaps weights in constant memory.

// signal has n + taps - 1 elements. Each thread makes one element of out.
__global__ void filterKernel(const float* signal, float* out, int n, int taps) {
  // TODO: add up the weighted samples, so that all the lanes of a warp read the same weight at the same time.
}

void applyFilter(const float* signal, const float* weights, float* out, int n, int taps) {
  // TODO: copy the weights from the host to constant memory.
  filterKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(signal, out, n, taps);
  GPU_CHECK(gpuGetLastError());
}
