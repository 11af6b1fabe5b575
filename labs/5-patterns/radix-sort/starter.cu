#include <gpu/gpu.h>

#include "lab.h"

constexpr int keyBits = 32;
constexpr int digitBits = 8;
constexpr int radix = 1 << digitBits;  // How many values a digit can have.

// A block is a single warp, and takes one tile of keys.
constexpr int tileSize = 2048;

__device__ int digitOf(unsigned key, int shift) { return (key >> shift) % radix; }

// counts is radix x tiles: counts[digit][tile] is how many of the tile's keys have that digit.
__global__ void countKernel(const unsigned* keys, unsigned* counts, int n, int shift) {
  // TODO: count the digits of this block's tile in shared memory. The last tile may be short.
  // TODO: store the counts in the tile's column of `counts`. There are gridDim.x tiles.
}

// Each block replaces the values in one row by the sum of those before them, and keeps the row's total.
__global__ void scanRowsKernel(unsigned* rows, unsigned* totals, int columns) {
  unsigned* row = rows + blockIdx.x * columns;
  int lane = threadIdx.x;
  unsigned carried = 0;
  for (int first = 0; first < columns; first += gpuWarpSize()) {
    int i = first + lane;
    unsigned own = i < columns ? row[i] : 0, sum = own;
    for (int distance = 1; distance < gpuWarpSize(); distance *= 2) {
      unsigned below = gpuShflUp(sum, distance);
      if (lane >= distance) sum += below;
    }
    if (i < columns) row[i] = carried + sum - own;
    carried += gpuShfl(sum, gpuWarpSize() - 1);
  }
  if (lane == 0) totals[blockIdx.x] = carried;
}

// The lanes that have a key, and the same digit as this lane. The whole warp must call it.
__device__ gpuLaneMask lanesWithSameDigit(int digit, bool hasKey) {
  gpuLaneMask same = gpuBallot(hasKey);
  // TODO: for each bit of the digit, drop the lanes whose bit differs from this lane's.
  return same;
}

// A key goes after those with a smaller digit, and after those with its own digit that came before it.
__global__ void scatterKernel(const unsigned* from, unsigned* to, const unsigned* inSmallerDigits,
                              const unsigned* inEarlierTiles, int n, int shift) {
  int tile = blockIdx.x;
  // TODO: in a shared array nextPlace[radix], note where this tile's first key of each digit goes:
  //       at inSmallerDigits[digit] + inEarlierTiles[digit * gridDim.x + tile].

  int end = min(n, (tile + 1) * tileSize);
  for (int first = tile * tileSize; first < end; first += gpuWarpSize()) {
    // TODO: give each lane one key, if there is one left, and find the lanes with the same digit.
    // TODO: write those keys to `to`, from nextPlace[digit] on, in the order of their lanes.
    // TODO: move nextPlace[digit] past them.
  }
}

void sortKeys(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  if (n == 0) return;
  int device = 0, lanes = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&lanes, gpuDevAttrWarpSize, device));

  int tiles = (n + tileSize - 1) / tileSize;
  unsigned* spare = scratch;
  unsigned* counts = spare + n;
  unsigned* digitTotals = counts + radix * tiles;
  unsigned* grandTotal = digitTotals + radix;

  // The keys go to and fro between spare and out. The number of passes is even, so they end in out.
  const unsigned* from = in;
  for (int shift = 0; shift < keyBits; shift += digitBits) {
    unsigned* to = from == spare ? out : spare;
    countKernel<<<tiles, lanes>>>(from, counts, n, shift);
    scanRowsKernel<<<radix, lanes>>>(counts, digitTotals, tiles);
    scanRowsKernel<<<1, lanes>>>(digitTotals, grandTotal, radix);
    scatterKernel<<<tiles, lanes>>>(from, to, digitTotals, counts, n, shift);
    GPU_CHECK(gpuGetLastError());
    from = to;
  }
}
