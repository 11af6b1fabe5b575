// No shuffles and no recursion: sum a few long stretches, then scan each in shared memory, starting from the sums
// before it.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 64;
constexpr int valuesPerThread = 8;
constexpr int stepSize = blockSize * valuesPerThread;
constexpr int mostBlocks = 500;

__global__ void sumKernel(const unsigned* in, unsigned* sums, int n, int stretch) {
  unsigned sum = 0;
  int end = min(n, int(blockIdx.x + 1) * stretch);
  for (int i = blockIdx.x * stretch + threadIdx.x; i < end; i += blockSize) sum += in[i];
  atomicAdd(&sums[blockIdx.x], sum);
}

__global__ void scanKernel(const unsigned* in, unsigned* out, const unsigned* sums, int n, int stretch) {
  __shared__ unsigned totals[blockSize];
  int thread = threadIdx.x;
  unsigned carried = 0;
  for (unsigned block = thread; block < blockIdx.x; block += blockSize) carried += sums[block];
  totals[thread] = carried;
  __syncthreads();
  carried = 0;
  for (unsigned total : totals) carried += total;

  int end = min(n, int(blockIdx.x + 1) * stretch);
  for (int start = blockIdx.x * stretch; start < end; start += stepSize) {
    int first = start + thread * valuesPerThread, last = min(end, first + valuesPerThread);
    unsigned sum = 0;
    for (int i = first; i < last; ++i) sum += in[i];
    __syncthreads();
    totals[thread] = sum;
    __syncthreads();
    for (int other = 0; other < blockSize; ++other) {
      if (other == thread) sum = carried;
      carried += totals[other];
    }
    for (int i = first; i < last; ++i) out[i] = sum += in[i];
  }
}

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  int stretch = (n / mostBlocks / stepSize + 1) * stepSize;
  int blocks = n / stretch + 1;
  GPU_CHECK(gpuMemset(scratch, 0, blocks * sizeof(unsigned)));
  sumKernel<<<blocks, blockSize>>>(in, scratch, n, stretch);
  scanKernel<<<blocks, blockSize>>>(in, out, scratch, n, stretch);
  GPU_CHECK(gpuGetLastError());
}
