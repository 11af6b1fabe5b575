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

// TODO, first: a kernel cannot use this memory. Allocate and release managed memory instead.
template <typename T>
T* allocate(int count) {
  return new T[count]();
}

template <typename T>
void release(T* values) {
  delete[] values;
}

void countMatches(const int* keys, int keyCount, const int* queries, int* counts, int queryCount) {
  Node* nodes = allocate<Node>(keyCount);
  const Node** buckets = allocate<const Node*>(keyCount);
  int* asked = allocate<int>(queryCount);
  int* found = allocate<int>(queryCount);
  buildTable(keys, keyCount, nodes, buckets);
  std::copy_n(queries, queryCount, asked);

  // TODO, third: send all that the kernel touches to the GPU ahead of it.
  countKernel<<<(queryCount + blockSize - 1) / blockSize, blockSize>>>(buckets, keyCount, asked, found, queryCount);
  GPU_CHECK(gpuGetLastError());

  // TODO, second: are the results there yet?
  std::copy_n(found, queryCount, counts);
  release(nodes);
  release(buckets);
  release(asked);
  release(found);
}
