#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int levels = 256;        // Of grey, in the input.
constexpr int blockSize = levels;  // So that a block has a thread for each level.
constexpr int mostCountingBlocks = 128;
constexpr unsigned white = 65535;  // In the output.

// counts[level] += the number of pixels at that level. Each block counts its share in shared memory first.
__global__ void countKernel(const unsigned char* pixels, unsigned* counts, int n) {
  __shared__ unsigned blockCounts[levels];
  int level = threadIdx.x;
  blockCounts[level] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockSize + threadIdx.x; i < n; i += gridDim.x * blockSize) {
    atomicAdd(&blockCounts[pixels[i]], 1);
  }
  __syncthreads();

  atomicAdd(&counts[level], blockCounts[level]);
}

// table[level] = what that level becomes. One block does this, with a scan of the counts.
__global__ void tableKernel(const unsigned* counts, unsigned short* table, int n) {
  __shared__ unsigned upTo[levels];
  int level = threadIdx.x;
  upTo[level] = counts[level];

  for (int distance = 1; distance < levels; distance *= 2) {
    __syncthreads();
    unsigned darker = level >= distance ? upTo[level - distance] : 0;
    __syncthreads();
    upTo[level] += darker;
  }
  table[level] = static_cast<unsigned long long>(upTo[level]) * white / n;
}

__global__ void applyKernel(const unsigned char* pixels, const unsigned short* table, unsigned short* result, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i >= n) return;
  result[i] = table[pixels[i]];
}

void equalize(const unsigned char* in, unsigned short* out, int n) {
  gpu::Buffer<unsigned char> pixels(n);
  gpu::Buffer<unsigned> counts(levels);
  gpu::Buffer<unsigned short> table(levels);
  gpu::Buffer<unsigned short> result(n);

  // A stream of our own, which the rest of the application's work does not hold up.
  gpuStream_t stream;
  GPU_CHECK(gpuStreamCreateWithFlags(&stream, gpuStreamNonBlocking));
  GPU_CHECK(gpuMemcpyAsync(pixels.data(), in, pixels.bytes(), gpuMemcpyHostToDevice, stream));
  GPU_CHECK(gpuMemsetAsync(counts.data(), 0, counts.bytes(), stream));

  int blocks = (n + blockSize - 1) / blockSize;
  countKernel<<<std::min(blocks, mostCountingBlocks), blockSize, 0, stream>>>(pixels.data(), counts.data(), n);
  tableKernel<<<1, blockSize, 0, stream>>>(counts.data(), table.data(), n);
  applyKernel<<<blocks, blockSize, 0, stream>>>(pixels.data(), table.data(), result.data(), n);
  GPU_CHECK(gpuGetLastError());

  GPU_CHECK(gpuStreamSynchronize(stream));
  GPU_CHECK(gpuMemcpy(out, result.data(), result.bytes(), gpuMemcpyDeviceToHost));
  GPU_CHECK(gpuStreamDestroy(stream));
}
