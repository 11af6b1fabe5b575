// A scan in one pass, by decoupled look-back: each block holds a tile in registers, posts the tile's total, and finds
// the sum of all earlier tiles from what their blocks have posted. So each value is read once and written once.
#include <gpu/cache.h>
#include <gpu/gpu.h>

#include "lab.h"

// A quad is four values, which one instruction moves. Long tiles make look-backs rare, and with several small blocks on
// a multiprocessor, some can load while others wait.
constexpr int blockSize = 256;
constexpr int quadsPerThread = 12;
constexpr int quadsPerTile = blockSize * quadsPerThread;

// A post is one word, so that no fence is needed between its parts: the number of the launch, a state and a sum.
using Post = unsigned long long;
enum State : unsigned { nothingYet, ownTotal, totalSoFar, stateCount = 4 };

__device__ Post makePost(unsigned launch, State state, unsigned sum) {
  return Post{launch * stateCount + state} << 32 | sum;
}

__device__ State stateOf(Post post, unsigned launch) {
  unsigned state = unsigned(post >> 32) - launch * stateCount;
  return state < stateCount ? State(state) : nothingYet;
}

// Each has a sector to itself: blocks that poll one post would otherwise hold up the writers of its neighbours.
struct alignas(32) Slot {
  Post post;
};

// Clearing `scratch` would take a fifth of a short scan's time. These slots hold no garbage, only posts of earlier
// launches, which are recognised by their number.
__device__ Slot slots[(1 << 30) / 4 / quadsPerTile + 1];

// The upper half is the number of the launch, and the lower half is its next tile.
__device__ unsigned long long nextTicket;

// Tiles go to blocks in the order that they start, which need not be that of blockIdx. So a block only ever waits for
// blocks that are already running, and cannot deadlock.
__device__ unsigned long long drawTicket() {
  __shared__ unsigned long long ticket;
  if (threadIdx.x == 0) {
    ticket = atomicAdd(&nextTicket, 1);
    if (unsigned(ticket) == gridDim.x - 1) atomicAdd(&nextTicket, (1ull << 32) - gridDim.x);
  }
  __syncthreads();
  return ticket;
}

// Every lane gets the sum over its warp.
__device__ unsigned warpSum(unsigned value) {
  for (int bit = gpuWarpSize() / 2; bit > 0; bit /= 2) value += gpuShflXor(value, bit);
  return value;
}

// Each lane gets the sum of its own value and those of the lanes below it.
__device__ unsigned warpScan(unsigned value) {
  for (int distance = 1; distance < gpuWarpSize(); distance *= 2) {
    unsigned below = gpuShflUp(value, distance);
    if (gpuLaneId() >= distance) value += below;
  }
  return value;
}

// The sum of all tiles before this one. A whole warp calls it, and each lane reads the post of another tile, going back
// until one has a total so far.
__device__ unsigned lookBack(unsigned launch, int tile, unsigned tileTotal) {
  if (gpuLaneId() == 0) gpuStoreRelaxed(&slots[tile].post, makePost(launch, ownTotal, tileTotal));

  unsigned sum = 0;
  gpuLaneMask finished = 0;
  for (int earlier = tile - 1 - gpuLaneId(); finished == 0; earlier -= gpuWarpSize()) {
    Post post;
    do {
      post = earlier >= 0 ? gpuLoadRelaxed(&slots[earlier].post) : makePost(launch, totalSoFar, 0);
    } while (gpuAny(stateOf(post, launch) == nothingYet));
    finished = gpuBallot(stateOf(post, launch) == totalSoFar);
    if ((finished & gpuLanesBelow()) == 0) sum += unsigned(post);  // Else a nearer tile's total includes this one.
  }
  sum = warpSum(sum);

  if (gpuLaneId() == 0) gpuStoreRelaxed(&slots[tile].post, makePost(launch, totalSoFar, sum + tileTotal));
  return sum;
}

__global__ void __launch_bounds__(blockSize)
    scanKernel(const unsigned* __restrict__ in, unsigned* __restrict__ out, int n, int tilesAhead) {
  __shared__ unsigned warpSums[blockSize / gpuMinWarpSize];
  int lanes = gpuWarpSize(), lane = gpuLaneId(), warp = threadIdx.x / lanes;
  unsigned long long ticket = drawTicket();
  unsigned launch = ticket >> 32;
  int tile = unsigned(ticket);

  // Each warp takes one stretch of the tile, a row of quads at a time.
  const uint4* inQuads = reinterpret_cast<const uint4*>(in);
  int quadCount = n / 4;
  int first = tile * quadsPerTile + warp * lanes * quadsPerThread + lane;
  uint4 quads[quadsPerThread];
#pragma unroll
  for (int row = 0; row < quadsPerThread; ++row) {
    quads[row] = first + row * lanes < quadCount ? inQuads[first + row * lanes] : make_uint4(0, 0, 0, 0);
  }

  // Start a later tile on its way to the L2 cache, so that the memory has work to do during the look-back.
  constexpr int quadsPerLine = 128 / sizeof(uint4);
  for (int i = threadIdx.x * quadsPerLine; i < quadsPerTile; i += blockSize * quadsPerLine) {
    int later = (tile + tilesAhead) * quadsPerTile + i;
    if (later < quadCount) gpuPrefetch(&inQuads[later]);
  }

  // Others are waiting for the tile's total, so for now scan only within each quad.
  unsigned sum = 0;
#pragma unroll
  for (uint4& quad : quads) {
    quad.y += quad.x;
    quad.z += quad.y;
    quad.w += quad.z;
    sum += quad.w;
  }
  sum = warpSum(sum);
  if (lane == 0) warpSums[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    bool hasWarp = lane < blockSize / lanes;
    unsigned own = hasWarp ? warpSums[lane] : 0;
    unsigned scanned = warpScan(own);
    unsigned beforeTile = lookBack(launch, tile, gpuShfl(scanned, lanes - 1));
    if (hasWarp) warpSums[lane] = beforeTile + scanned - own;
  }
  __syncthreads();

  unsigned beforeRow = warpSums[warp];
#pragma unroll
  for (int row = 0; row < quadsPerThread; ++row) {
    uint4 quad = quads[row];
    unsigned scanned = warpScan(quad.w), before = beforeRow + scanned - quad.w;
    quad = make_uint4(before + quad.x, before + quad.y, before + quad.z, before + quad.w);
    if (first + row * lanes < quadCount) reinterpret_cast<uint4*>(out)[first + row * lanes] = quad;
    beforeRow += gpuShfl(scanned, lanes - 1);
  }

  // Up to three values at the end belong to no quad. The very last thread now has the sum of all the others.
  if (tile == int(gridDim.x) - 1 && threadIdx.x == blockSize - 1) {
    for (int i = quadCount * 4; i < n; ++i) out[i] = beforeRow += in[i];
  }
}

// Far enough to hide the memory's latency, and near enough that the tile is still in the cache when its turn comes.
static int tilesToPrefetchAhead() {
  int device = 0, cacheBytes = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&cacheBytes, gpuDevAttrL2CacheSize, device));
  return cacheBytes / 16 / (quadsPerTile * sizeof(uint4));
}

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned* /*scratch*/) {
  static const int tilesAhead = tilesToPrefetchAhead();
  scanKernel<<<n / 4 / quadsPerTile + 1, blockSize>>>(in, out, n, tilesAhead);
  GPU_CHECK(gpuGetLastError());
}
