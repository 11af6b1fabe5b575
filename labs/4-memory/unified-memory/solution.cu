#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int blockSize = 256;

// A hash table: buckets[key % bucketCount] starts a linked list that has every node with that key.
struct Node {
  int key;
  const Node* next;
};

__global__ void countKernel(const Node* const* buckets, int bucketCount, const int* queries, int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int query = queries[i], count = 0;
  for (const Node* node = buckets[query % bucketCount]; node != nullptr; node = node->next) count += node->key == query;
  counts[i] = count;
}

// There are as many buckets as keys.
void buildTable(const int* keys, int keyCount, Node* nodes, const Node** buckets) {
  std::fill_n(buckets, keyCount, nullptr);
  for (int i = 0; i < keyCount; ++i) {
    const Node*& first = buckets[keys[i] % keyCount];
    nodes[i] = {keys[i], first};
    first = &nodes[i];
  }
}

template <typename T>
T* allocate(int count) {
  T* values = nullptr;
  GPU_CHECK(gpuMallocManaged(&values, count * sizeof(T)));
  return values;
}

template <typename T>
void release(T* values) {
  GPU_CHECK(gpuFree(values));
}

// `to` is a GPU's number, or gpuCpuDeviceId. Where pages do not move on demand, prefetching is an error.
template <typename T>
void prefetch(const T* values, int count, int to) {
  int movesOnDemand = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&movesOnDemand, gpuDevAttrConcurrentManagedAccess, 0));
  if (movesOnDemand) GPU_CHECK(gpuMemPrefetchAsync(values, count * sizeof(T), to));
}

void countMatches(const int* keys, int keyCount, const int* queries, int* counts, int queryCount) {
  Node* nodes = allocate<Node>(keyCount);
  const Node** buckets = allocate<const Node*>(keyCount);
  int* asked = allocate<int>(queryCount);
  int* found = allocate<int>(queryCount);
  buildTable(keys, keyCount, nodes, buckets);
  std::copy_n(queries, queryCount, asked);

  prefetch(nodes, keyCount, 0);
  prefetch(buckets, keyCount, 0);
  prefetch(asked, queryCount, 0);
  prefetch(found, queryCount, 0);
  countKernel<<<(queryCount + blockSize - 1) / blockSize, blockSize>>>(buckets, keyCount, asked, found, queryCount);
  GPU_CHECK(gpuGetLastError());
  prefetch(found, queryCount, gpuCpuDeviceId);

  GPU_CHECK(gpuDeviceSynchronize());  // No copy waits for the kernel here, so we must.
  std::copy_n(found, queryCount, counts);
  release(nodes);
  release(buckets);
  release(asked);
  release(found);
}
