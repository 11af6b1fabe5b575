// Scans, sorts, searches and filters.
#include "../stopwatch.h"

constexpr int tile = 512;

__global__ void scanByDoubling(const int* in, int* out) {
  __shared__ int values[tile];
  int t = threadIdx.x;
  values[t] = in[threadNumber()];
  for (int distance = 1; distance < tile; distance *= 2) {
    __syncthreads();
    int earlier = t >= distance ? values[t - distance] : 0;
    __syncthreads();
    values[t] += earlier;
  }
  out[threadNumber()] = values[t];
}

template <bool padded>
__global__ void scanInTree(const int* in, int* out) {
  __shared__ int values[tile + tile / 32];
  auto at = [&](int i) -> int& { return values[padded ? i + i / 32 : i]; };
  for (int i = threadIdx.x; i < tile; i += tile / 2) at(i) = in[blockIdx.x * tile + i];
  for (int distance = 1; distance < tile; distance *= 2) {
    __syncthreads();
    int i = (threadIdx.x + 1) * 2 * distance - 1;
    if (i < tile) at(i) += at(i - distance);
  }
  for (int distance = tile / 4; distance > 0; distance /= 2) {
    __syncthreads();
    int i = (threadIdx.x + 1) * 2 * distance - 1;
    if (i + distance < tile) at(i + distance) += at(i);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < tile; i += tile / 2) out[blockIdx.x * tile + i] = at(i);
}

__device__ int warpScan(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    int earlier = __shfl_up_sync(allLanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += earlier;
  }
  return value;
}

__global__ void scanByWarps(const int* in, int* out) {
  __shared__ int totals[tile / 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, value = warpScan(in[threadNumber()]);
  if (lane == 31) totals[warp] = value;
  __syncthreads();
  out[threadNumber()] = value + __shfl_sync(allLanes, warpScan(lane < warp ? totals[lane] : 0), 31);
}

__global__ void scanByThreads(const int* in, int* out) {
  for (int i = threadNumber() * tile, sum = 0; i < (threadNumber() + 1) * tile; ++i) out[i] = sum += in[i];
}

template <bool inShared>
__global__ void bitonicSort(const int* in, int* out) {
  __shared__ int staged[tile];
  int* keys = inShared ? staged : out + blockIdx.x * tile;
  int t = threadIdx.x;
  keys[t] = in[threadNumber()];
  __syncthreads();
  for (int size = 2; size <= tile; size *= 2) {
    for (int distance = size / 2; distance > 0; distance /= 2) {
      int partner = t ^ distance;
      if (partner > t && (keys[t] > keys[partner]) == ((t & size) == 0)) {
        int own = keys[t];
        keys[t] = keys[partner];
        keys[partner] = own;
      }
      __syncthreads();
    }
  }
  if (inShared) out[threadNumber()] = keys[t];
}

__global__ void rankSort(const int* in, int* out) {
  __shared__ int keys[tile];
  int own = keys[threadIdx.x] = in[threadNumber()], rank = 0;
  __syncthreads();
  for (int key : keys) rank += key < own;
  out[blockIdx.x * tile + rank] = own;
}

__global__ void search(const int* sorted, int count, const int* queries, int* places) {
  int wanted = static_cast<unsigned>(queries[threadNumber()]) % count, low = 0, high = count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[threadNumber()] = low;
}

__global__ void followLinks(const int* next, int* ends, int hops) {
  int at = threadNumber();
  for (int hop = 0; hop < hops; ++hop) at = next[at];
  ends[threadNumber()] = at;
}

__global__ void keepPositive(const int* in, int* out, int* count) {
  int value = in[threadNumber()];
  if (value > 0) out[atomicAdd(count, 1)] = value;
}

__global__ void keepPositiveByBlocks(const int* in, int* out, int* count) {
  __shared__ int kept, start;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  int value = in[threadNumber()], place = value > 0 ? atomicAdd(&kept, 1) : 0;
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(count, kept);
  __syncthreads();
  if (value > 0) out[start + place] = value;
}

__global__ void largestByGroup(const int* in, int* largest, int groupSize) {
  atomicMax(&largest[threadNumber() / groupSize * 32], in[threadNumber()]);
}

__global__ void reverse(const int* in, int* out) { out[threadCount() - 1 - threadNumber()] = in[threadNumber()]; }
__global__ void reverseBits(const int* in, int* out, int bits) {
  out[__brev(threadNumber()) >> (32 - bits)] = in[threadNumber()];
}
__global__ void readReversedBits(const int* in, int* out, int bits) {
  out[threadNumber()] = in[__brev(threadNumber()) >> (32 - bits)];
}

int main() {
  constexpr int n = 1 << 21, large = 1 << 23;
  DeviceArray<int> keys(large, mix), small(n, [](size_t i) { return mix(i) % 100; }), out(large), count(1);
  timeIt("scan", "doubling", [&] { scanByDoubling<<<n / tile, tile>>>(small, out); });
  timeIt("scan", "tree", [&] { scanInTree<false><<<n / tile, tile / 2>>>(small, out); });
  timeIt("scan", "padded-tree", [&] { scanInTree<true><<<n / tile, tile / 2>>>(small, out); });
  timeIt("scan", "warps", [&] { scanByWarps<<<n / tile, tile>>>(small, out); });
  timeIt("scan", "threads", [&] { scanByThreads<<<n / tile / 64, 64>>>(small, out); });
  timeIt("sort", "bitonic-in-global", [&] { bitonicSort<false><<<1024, tile>>>(keys, out); });
  timeIt("sort", "bitonic-in-shared", [&] { bitonicSort<true><<<1024, tile>>>(keys, out); });
  timeIt("sort", "ranks", [&] { rankSort<<<1024, tile>>>(keys, out); });

  DeviceArray<int> ascending(large, [](int i) { return i; }), links(large, [](size_t i) { return mix(i) % large; });
  timeIt("search", "small-table", [&] { search<<<n / 512, 256>>>(ascending, 4096, keys, out); });
  timeIt("search", "large-table", [&] { search<<<n / 512, 256>>>(ascending, large, keys, out); });
  timeIt("search", "sorted-queries", [&] { search<<<n / 512, 256>>>(ascending, large, ascending, out); });
  timeIt("links", "few-threads", [&] { followLinks<<<4, 64>>>(links, out, 1024); });
  timeIt("links", "many-threads", [&] { followLinks<<<1024, 256>>>(links, out, 16); });

  auto filter = [&](const char* way, auto kernel) {
    timeIt("keep-positive", way, [&] {
      cudaMemsetAsync(count, 0, sizeof(int));
      kernel<<<2 * n / 512, 512>>>(keys, out, count);
    });
  };
  filter("one-counter", keepPositive);
  filter("by-blocks", keepPositiveByBlocks);
  timeIt("largest", "groups-of-64", [&] { largestByGroup<<<n / 256, 256>>>(keys, out, 64); });
  timeIt("largest", "4-groups", [&] { largestByGroup<<<n / 256, 256>>>(keys, out, n / 4); });
  timeIt("permute", "reverse", [&] { reverse<<<large / 256, 256>>>(keys, out); });
  timeIt("permute", "write-reversed-bits", [&] { reverseBits<<<large / 256, 256>>>(keys, out, 23); });
  timeIt("permute", "read-reversed-bits", [&] { readReversedBits<<<large / 256, 256>>>(keys, out, 23); });
}
