#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// TODO: declare room for the weights in constant memory.

// signal has n + taps - 1 elements. Each thread makes one element of out.
__global__ void filterKernel(const float* signal, float* out, int n) {
  // TODO: add up the weighted samples in an unrolled loop. All the lanes of a warp should read the same weight at once.
}

void applyFilter(const float* signal, const float* weights, float* out, int n) {
  // TODO: copy the weights from the host to constant memory.
  filterKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(signal, out, n);
  GPU_CHECK(gpuGetLastError());
}
