// Searches, hash tables, graphs and text.
#include "../stopwatch.h"

__global__ void binarySearch(const int* sorted, int count, int* found, bool inOrder) {
  int wanted = inOrder ? threadNumber() : mix(threadNumber()) % count, low = 0, high = count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  found[threadNumber()] = low;
}

__global__ void probe(const unsigned* slots, unsigned mask, unsigned emptyBelow, int* steps) {
  unsigned slot = mix(threadNumber()) & mask;
  int count = 0;
  for (; slots[slot] >= emptyBelow; ++count) slot = (slot + 1) & mask;
  steps[threadNumber()] = count;
}

__global__ void setBloomBits(unsigned* words, unsigned mask) {
  for (unsigned hash = 0; hash < 3; ++hash) {
    unsigned bit = mix(threadNumber() * 3 + hash);
    atomicOr(&words[bit / 32 & mask], 1U << bit % 32);
  }
}

__global__ void followLinks(const unsigned* next, unsigned mask, int hops, int* ends) {
  unsigned at = mix(threadNumber());
  for (int hop = 0; hop < hops; ++hop) at = next[at & mask] + hop;
  ends[threadNumber()] = at;
}

constexpr int degree = 16;

__global__ void pullRanks(const unsigned* neighbours, const float* ranks, float* next, int vertices, bool byColumns) {
  float sum = 0;
  for (int i = 0; i < degree; ++i) {
    sum += ranks[neighbours[byColumns ? i * vertices + threadNumber() : threadNumber() * degree + i] % vertices];
  }
  next[threadNumber()] = 0.15F + 0.85F * sum / degree;
}

__global__ void pushRanks(const unsigned* neighbours, const float* ranks, float* next, int vertices) {
  atomicAdd(&next[neighbours[threadNumber()] % vertices], ranks[threadNumber() / degree] / degree);
}

__constant__ unsigned constantCrcTable[256];

template <int way>
__global__ void crc(const unsigned* words, const unsigned* table, unsigned* sums) {
  __shared__ unsigned staged[256];
  if (way == 1) staged[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  unsigned sum = ~0U;
  for (int i = 0; i < 8; ++i) {
    unsigned word = words[i * threadCount() + threadNumber()];
    for (int byte = 0; byte < 4; ++byte, word >>= 8) {
      unsigned index = (sum ^ word) & 255;
      for (int bit = 0; way == 3 && bit < 8; ++bit) index = index >> 1 ^ (index & 1 ? 0xedb88320 : 0);
      sum = sum >> 8 ^ (way == 0   ? table[index]
                        : way == 1 ? staged[index]
                        : way == 2 ? constantCrcTable[index]
                                   : index);
    }
  }
  sums[threadNumber()] = sum;
}

__global__ void findWord(const char* text, int length, int each, int* count) {
  for (int start = threadNumber() * each; start < (threadNumber() + 1) * each && start + 4 < length; ++start) {
    int matched = 0;
    while (matched < 4 && text[start + matched] == "abca"[matched]) ++matched;
    if (matched == 4) atomicAdd(count, 1);
  }
}

template <bool builtIn>
__global__ void nearestCode(const unsigned* codes, int* distances) {
  unsigned own = mix(threadNumber());
  int best = 32;
  for (int i = 0; i < 64; ++i) {
    unsigned differing = own ^ codes[i];
    int distance = builtIn ? __popc(differing) : 0;
    for (; !builtIn && differing != 0; differing &= differing - 1) ++distance;
    best = min(best, distance);
  }
  distances[threadNumber()] = best;
}

__global__ void sumByKey(const float* values, float* sums, int run, int keys) {
  atomicAdd(&sums[mix(threadNumber() / run) % keys], values[threadNumber()]);
}

__global__ void greatestDivisors(const unsigned* numbers, unsigned* divisors, bool subtracts) {
  unsigned a = numbers[threadNumber()] % 60000 + 1, b = mix(a) % 60000 + 1;
  while (b != 0 && !subtracts) {
    unsigned rest = a % b;
    a = b, b = rest;
  }
  while (b != 0) {
    b >>= __ffs(b) - 1;
    unsigned smaller = min(a, b);
    b = max(a, b) - smaller, a = smaller >> (__ffs(smaller) - 1);
  }
  divisors[threadNumber()] = a;
}

int main() {
  constexpr int n = 1 << 22, vertices = 1 << 17;
  DeviceArray<unsigned> random(4 * n, mix), sums(n);
  DeviceArray<int> sorted(n, [](size_t i) { return i; }), out(n);
  DeviceArray<float> ranks(n / 4, randomFraction), next(n / 4);
  DeviceArray<char> text(n, [](size_t i) { return 'a' + mix(i) % 8; });
  unsigned table[256];
  for (unsigned i = 0; i < 256; ++i) table[i] = mix(i);
  cudaMemcpyToSymbol(constantCrcTable, table, sizeof table);

  timeIt("binary-search", "in-order", [&] { binarySearch<<<2048, 256>>>(sorted, n, out, true); });
  timeIt("binary-search", "random", [&] { binarySearch<<<2048, 256>>>(sorted, n, out, false); });
  timeIt("binary-search", "small-table", [&] { binarySearch<<<2048, 256>>>(sorted, 4096, out, false); });
  for (unsigned percent : {25, 75, 90}) {
    timeIt("probing", wayWith("percent-full", percent),
           [&] { probe<<<2048, 256>>>(random, n - 1, ~0U / 100 * (100 - percent), out); });
  }
  for (int words : {1 << 9, 1 << 14, 1 << 21}) {
    timeIt("bloom-filter", wayWith("words", words), [&] { setBloomBits<<<2048, 256>>>(sums, words - 1); });
  }
  for (int words : {1 << 12, 1 << 19, 1 << 24}) {
    timeIt("links", wayWith("words", words), [&] { followLinks<<<264, 128>>>(random, words - 1, 64, out); });
  }
  timeIt("page-rank", "pull-rows", [&] { pullRanks<<<vertices / 256, 256>>>(random, ranks, next, vertices, false); });
  timeIt("page-rank", "pull-columns", [&] { pullRanks<<<vertices / 256, 256>>>(random, ranks, next, vertices, true); });
  timeIt("page-rank", "push", [&] { pushRanks<<<vertices * degree / 256, 256>>>(random, ranks, next, vertices); });
  timeIt("crc", "global-table", [&] { crc<0><<<1024, 256>>>(random, random, sums); });
  timeIt("crc", "shared-table", [&] { crc<1><<<1024, 256>>>(random, random, sums); });
  timeIt("crc", "constant-table", [&] { crc<2><<<1024, 256>>>(random, random, sums); });
  timeIt("crc", "bits", [&] { crc<3><<<1024, 256>>>(random, random, sums); });
  for (int each : {1, 8, 256}) {
    timeIt("find-word", wayWith("each", each), [&] { findWord<<<n / each / 256, 256>>>(text, n, each, out); });
  }
  timeIt("hamming", "popc", [&] { nearestCode<true><<<1024, 256>>>(random, out); });
  timeIt("hamming", "loop", [&] { nearestCode<false><<<1024, 256>>>(random, out); });
  for (int keys : {16, 1024, 1 << 18}) {
    timeIt("sum-by-key", wayWith("keys", keys), [&] { sumByKey<<<4096, 256>>>(ranks, next, 1, keys); });
  }
  timeIt("sum-by-key", "runs", [&] { sumByKey<<<4096, 256>>>(ranks, next, 64, 1 << 18); });
  timeIt("divisors", "remainders", [&] { greatestDivisors<<<4096, 256>>>(random, sums, false); });
  timeIt("divisors", "differences", [&] { greatestDivisors<<<4096, 256>>>(random, sums, true); });
}
