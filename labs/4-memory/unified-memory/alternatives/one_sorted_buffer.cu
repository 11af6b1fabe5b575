#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

__device__ int countBelow(const int* sorted, int n, long long bound) {
  int low = 0;
  for (int high = n; low < high;) {
    int middle = (low + high) / 2;
    if (sorted[middle] < bound) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void countKernel(const int* sorted, int keyCount, int* queries, int queryCount) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= queryCount) return;
  queries[i] = countBelow(sorted, keyCount, queries[i] + 1LL) - countBelow(sorted, keyCount, queries[i]);
}

// Only the sorted keys are managed, and they go ahead on a stream. The queries are copied, and answered in place.
void countMatches(const int* keys, int keyCount, const int* queries, int* counts, int queryCount) {
  int* sorted = nullptr;
  GPU_CHECK(gpuMallocManaged(&sorted, keyCount * sizeof(int)));
  std::copy_n(keys, keyCount, sorted);
  std::sort(sorted, sorted + keyCount);
  gpuStream_t stream = nullptr;
  GPU_CHECK(gpuStreamCreate(&stream));
  GPU_CHECK(gpuMemPrefetchAsync(sorted, keyCount * sizeof(int), 0, stream));
  gpu::Buffer<int> onDevice(queries, queryCount);
  countKernel<<<(queryCount + 95) / 96, 96, 0, stream>>>(sorted, keyCount, onDevice.data(), queryCount);
  onDevice.copyTo(counts);
  GPU_CHECK(gpuStreamDestroy(stream));
  GPU_CHECK(gpuFree(sorted));
}
