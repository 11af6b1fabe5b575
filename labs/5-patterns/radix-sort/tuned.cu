// One kernel counts all four digits. After that, each pass reads the keys once and writes them once: a block sorts a
// tile in shared memory, and finds where its keys go by a look-back, as in the scan lab, for each digit.
#include <gpu/cache.h>
#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int digitBits = 8;
constexpr int radix = 1 << digitBits;
constexpr int passes = 32 / digitBits;

// Where a block works on digits and not on keys, each thread looks after one. A long tile has long runs of each digit,
// which fill whole sectors when they are written.
constexpr int blockSize = radix;
constexpr int keysPerThread = 36;
constexpr int tileSize = blockSize * keysPerThread;
constexpr int mostWarps = blockSize / gpuMinWarpSize;
constexpr int blocksPerMultiprocessor = 4;

// A post is one word, a flag above a count, so that no fence is needed between the two. It is 0 until it is written.
constexpr unsigned ownCount = 1u << 30;   // The tile's keys with this digit.
constexpr unsigned nextPlace = 1u << 31;  // Where the next tile's keys with this digit go.
constexpr unsigned countBits = ownCount - 1;

__device__ int digitOf(unsigned key, int pass) { return (key >> pass * digitBits) % radix; }

// Each thread gets the sum of the values of the threads below it. It has a barrier.
__device__ unsigned sumOfEarlierThreads(unsigned value) {
  __shared__ unsigned warpTotals[mostWarps];
  int warp = threadIdx.x / gpuWarpSize();
  unsigned sum = value;
  for (int distance = 1; distance < gpuWarpSize(); distance *= 2) {
    unsigned below = gpuShflUp(sum, distance);
    if (gpuLaneId() >= distance) sum += below;
  }
  if (gpuLaneId() == gpuWarpSize() - 1) warpTotals[warp] = sum;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) sum += warpTotals[earlier];
  return sum - value;
}

constexpr int countingBlockSize = passes * radix;

// totals is passes x radix.
__global__ void __launch_bounds__(countingBlockSize)
    countKernel(const unsigned* __restrict__ keys, unsigned* totals, int n) {
  // Bank b counts for pass b % passes. The lanes take a key's digits in different orders, and so never share a bank.
  constexpr int banks = 32;
  __shared__ unsigned counts[radix][banks];
  int ownBank = threadIdx.x % banks;
  for (int digit = threadIdx.x / banks; digit < radix; digit += countingBlockSize / banks) counts[digit][ownBank] = 0;
  __syncthreads();

  auto count = [&](unsigned key) {
#pragma unroll
    for (int turn = 0; turn < passes; ++turn) {
      int bank = ownBank ^ turn;
      atomicAdd(&counts[digitOf(key, bank % passes)][bank], 1);
    }
  };
  for (int i = blockIdx.x * countingBlockSize + threadIdx.x; i < n / 4; i += gridDim.x * countingBlockSize) {
    uint4 quad = reinterpret_cast<const uint4*>(keys)[i];
    count(quad.x);
    count(quad.y);
    count(quad.z);
    count(quad.w);
  }
  if (blockIdx.x == 0 && int(threadIdx.x) < n % 4) count(keys[n / 4 * 4 + threadIdx.x]);
  __syncthreads();

  int pass = threadIdx.x % passes, digit = threadIdx.x / passes;
  unsigned total = 0;
  for (int i = 0; i < banks; i += passes) total += counts[digit][(ownBank + i) % banks];
  atomicAdd(&totals[pass * radix + digit], total);
}

// posts is passes x (1 + tiles) x radix. A pass's first row says where each digit starts, so every look-back ends.
__global__ void startKernel(const unsigned* totals, unsigned* posts, int tiles) {
  int pass = blockIdx.x, digit = threadIdx.x;
  posts[pass * (1 + tiles) * radix + digit] = nextPlace | sumOfEarlierThreads(totals[pass * radix + digit]);
}

// Where a tile's first key with some digit goes. `post` is the tile's own for that digit.
__device__ unsigned lookBack(const unsigned* post) {
  unsigned place = 0, seen = 0;
  while ((seen & nextPlace) == 0) {
    seen = gpuLoadRelaxed(post - radix);
    if (seen != 0) post -= radix;
    place += seen & countBits;
  }
  return place;
}

// Lanes with the same digit got their places from one atomicAdd, in whatever order the hardware served them. That is
// far cheaper than votes, but nothing promises that it is the order of the lanes. So check that the tile is sorted by
// all the digits so far, and swap neighbours until it is. Keys that agree in all of those may come in any order.
__device__ void restoreOrder(unsigned* tileKeys, int keyCount, int pass) {
  int laterBits = (passes - 1 - pass) * digitBits;
  auto isBelowPrevious = [&](int i) { return tileKeys[i] << laterBits < tileKeys[i - 1] << laterBits; };
  while (true) {
    bool misplaced = false;
#pragma unroll 8
    for (int i = threadIdx.x + 1; i < keyCount; i += blockSize) misplaced |= isBelowPrevious(i);
    if (!__syncthreads_or(misplaced)) return;

    for (int firstPair = 1; firstPair <= 2; ++firstPair) {
      for (int i = firstPair + 2 * threadIdx.x; i < keyCount; i += 2 * blockSize) {
        if (!isBelowPrevious(i)) continue;
        unsigned key = tileKeys[i];
        tileKeys[i] = tileKeys[i - 1];
        tileKeys[i - 1] = key;
      }
      __syncthreads();
    }
  }
}

struct Tile {
  int number, pass;
  unsigned keys[tileSize];
  unsigned warpPlaces[mostWarps][radix];  // First each warp's counts, and then its next places in `keys`.
  unsigned distances[radix];              // From a key's place in `keys` to its place in the output.
};

// Only the last tile can be short, so the others are compiled with no bounds checks.
template <bool isWhole>
__device__ __forceinline__ void sortTile(Tile& tile, const unsigned* __restrict__ from, unsigned* __restrict__ to,
                                         int keyCount, unsigned* posts, int pass) {
  int lanes = gpuWarpSize(), warp = threadIdx.x / lanes, warps = blockSize / lanes;

  // Each warp takes one stretch of the tile, a row at a time, and counts its digits.
  int first = warp * lanes * keysPerThread + gpuLaneId();
  auto hasKey = [&](int row) { return isWhole || first + row * lanes < keyCount; };
  unsigned keys[keysPerThread];
#pragma unroll
  for (int row = 0; row < keysPerThread; ++row) keys[row] = hasKey(row) ? from[first + row * lanes] : 0;
#pragma unroll
  for (int row = 0; row < keysPerThread; ++row) {
    if (hasKey(row)) atomicAdd(&tile.warpPlaces[warp][digitOf(keys[row], pass)], 1);
  }
  __syncthreads();

  // Post the counts early, so that they have arrived when later tiles look back.
  int digit = threadIdx.x;
  unsigned count = 0;
  for (int other = 0; other < warps; ++other) count += tile.warpPlaces[other][digit];
  gpuStoreRelaxed(&posts[digit], ownCount | count);

  unsigned placeInTile = sumOfEarlierThreads(count), place = placeInTile;
  for (int other = 0; other < warps; ++other) {
    unsigned warpCount = tile.warpPlaces[other][digit];
    tile.warpPlaces[other][digit] = place;
    place += warpCount;
  }

  // If all keys have one digit, as the high digits of small keys do, they keep their order and need no atomics.
  if (__syncthreads_or(count == tileSize)) {
#pragma unroll
    for (int row = 0; row < keysPerThread; ++row) tile.keys[first + row * lanes] = keys[row];
  } else {
    // The compiler cannot know that this is `pass`, so it finds the digits again. Keeping them would spill registers.
    int samePass = tile.pass;
#pragma unroll
    for (int row = 0; row < keysPerThread; ++row) {
      if (hasKey(row)) tile.keys[atomicAdd(&tile.warpPlaces[warp][digitOf(keys[row], samePass)], 1)] = keys[row];
    }
  }

  unsigned placeInOutput = lookBack(&posts[digit]);
  gpuStoreRelaxed(&posts[digit], nextPlace | (placeInOutput + count));
  tile.distances[digit] = placeInOutput - placeInTile;
  __syncthreads();
  if (pass > 0) restoreOrder(tile.keys, keyCount, pass);

#pragma unroll
  for (int row = 0; row < keysPerThread; ++row) {
    int i = row * blockSize + threadIdx.x;
    if (isWhole || i < keyCount) to[i + tile.distances[digitOf(tile.keys[i], pass)]] = tile.keys[i];
  }
}

__global__ void __launch_bounds__(blockSize, gpuMinBlocks(blockSize, blocksPerMultiprocessor, sizeof(Tile)))
    passKernel(const unsigned* from, unsigned* to, int n, unsigned* nextTile, unsigned* posts, int pass) {
  __shared__ Tile tile;

  // Tiles go to blocks in the order that they start, so a block only ever waits for blocks that are already running.
  if (threadIdx.x == 0) {
    tile.number = atomicAdd(nextTile, 1);
    tile.pass = pass;
  }
  for (int warp = 0; warp < mostWarps; ++warp) tile.warpPlaces[warp][threadIdx.x] = 0;
  __syncthreads();

  from += tile.number * tileSize;
  posts += (1 + tile.number) * radix;
  int keysLeft = n - tile.number * tileSize;
  if (keysLeft >= tileSize) {
    sortTile<true>(tile, from, to, tileSize, posts, pass);
  } else {
    sortTile<false>(tile, from, to, keysLeft, posts, pass);
  }
}

void sortKeys(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  if (n == 0) return;
  int tiles = (n + tileSize - 1) / tileSize;
  int postsPerPass = (1 + tiles) * radix;
  unsigned* nextTiles = scratch;
  unsigned* totals = nextTiles + radix;  // More room than they need, so that all the rest starts on a cache line.
  unsigned* posts = totals + passes * radix;
  unsigned* spare = posts + passes * postsPerPass;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, (spare - scratch) * sizeof(unsigned)));

  int device = 0, multiprocessors = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, device));
  countKernel<<<std::min(tiles, 2 * multiprocessors), countingBlockSize>>>(in, totals, n);
  startKernel<<<passes, blockSize>>>(totals, posts, tiles);

  const unsigned* from = in;
  for (int pass = 0; pass < passes; ++pass) {
    unsigned* to = from == spare ? out : spare;
    passKernel<<<tiles, blockSize>>>(from, to, n, &nextTiles[pass], posts + pass * postsPerPass, pass);
    from = to;
  }
  GPU_CHECK(gpuGetLastError());
}
