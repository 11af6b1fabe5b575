// No votes: digits of 4 bits, and a short run of keys for each thread, which it counts and moves one by one.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int digitBits = 4;
constexpr int radix = 1 << digitBits;
constexpr int runLength = 64;
constexpr int blockSize = 64;

__global__ void countKernel(const unsigned* keys, unsigned* counts, unsigned* totals, int n, int runs, int shift) {
  int run = blockIdx.x * blockSize + threadIdx.x;
  if (run >= runs) return;
  unsigned mine[radix] = {};
  for (int i = run * runLength; i < min(n, (run + 1) * runLength); ++i) ++mine[(keys[i] >> shift) % radix];
  for (int digit = 0; digit < radix; ++digit) {
    counts[digit * runs + run] = mine[digit];
    atomicAdd(&totals[digit], mine[digit]);
  }
}

__global__ void placesKernel(unsigned* counts, const unsigned* totals, int runs) {
  int digit = threadIdx.x;
  unsigned place = 0;
  for (int smaller = 0; smaller < digit; ++smaller) place += totals[smaller];
  for (int run = 0; run < runs; ++run) {
    unsigned count = counts[digit * runs + run];
    counts[digit * runs + run] = place;
    place += count;
  }
}

__global__ void scatterKernel(const unsigned* from, unsigned* to, const unsigned* places, int n, int runs, int shift) {
  int run = blockIdx.x * blockSize + threadIdx.x;
  if (run >= runs) return;
  unsigned next[radix];
  for (int digit = 0; digit < radix; ++digit) next[digit] = places[digit * runs + run];
  for (int i = run * runLength; i < min(n, (run + 1) * runLength); ++i)
    to[next[(from[i] >> shift) % radix]++] = from[i];
}

void sortKeys(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  int runs = n / runLength + 1, blocks = runs / blockSize + 1;
  unsigned* totals = scratch + n;
  unsigned* counts = totals + radix;
  for (int pass = 0; pass < 32 / digitBits; ++pass) {
    const unsigned* from = pass == 0 ? in : pass % 2 == 1 ? scratch : out;
    GPU_CHECK(gpuMemset(totals, 0, radix * sizeof(unsigned)));
    countKernel<<<blocks, blockSize>>>(from, counts, totals, n, runs, pass * digitBits);
    placesKernel<<<1, radix>>>(counts, totals, runs);
    scatterKernel<<<blocks, blockSize>>>(from, pass % 2 == 1 ? out : scratch, counts, n, runs, pass * digitBits);
    GPU_CHECK(gpuGetLastError());
  }
}
