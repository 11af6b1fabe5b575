#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int bytesPerBlock = 16384;  // Far more than there are bins, so that merging the copies costs little.

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned blockCounts[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockSize) blockCounts[bin] = 0;
  __syncthreads();  // No thread may count before every bin is cleared.

  size_t stride = size_t(gridDim.x) * blockSize;
  for (size_t i = blockIdx.x * blockSize + threadIdx.x; i < n; i += stride) atomicAdd(&blockCounts[bytes[i]], 1);
  __syncthreads();  // No thread may merge before all have counted.

  for (int bin = threadIdx.x; bin < bins; bin += blockSize) atomicAdd(&counts[bin], blockCounts[bin]);
}

void histogram(const unsigned char* bytes, unsigned* counts, size_t n) {
  GPU_CHECK(gpuMemset(counts, 0, bins * sizeof(unsigned)));
  histogramKernel<<<n / bytesPerBlock + 1, blockSize>>>(bytes, counts, n);
  GPU_CHECK(gpuGetLastError());
}
