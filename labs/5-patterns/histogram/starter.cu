#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int bytesPerBlock = 16384;

// This is right, but slow: every thread of the GPU queues for the same 256 counters.
__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  // TODO: give the block counters of its own, in shared memory, and clear them.

  // TODO: count into those.
  size_t stride = size_t(gridDim.x) * blockSize;
  for (size_t i = blockIdx.x * blockSize + threadIdx.x; i < n; i += stride) atomicAdd(&counts[bytes[i]], 1);

  // TODO: add the block's counters to `counts`.
}

void histogram(const unsigned char* bytes, unsigned* counts, size_t n) {
  GPU_CHECK(gpuMemset(counts, 0, bins * sizeof(unsigned)));
  histogramKernel<<<n / bytesPerBlock + 1, blockSize>>>(bytes, counts, n);
  GPU_CHECK(gpuGetLastError());
}
