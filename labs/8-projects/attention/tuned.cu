// With the scores in registers, memory is no longer the limit: every instruction that is not a tile product is.
#include <gpu/async_copy.h>
#include <gpu/compute_here.h>
#include <gpu/fast_math.h>
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int warps = 4;
constexpr int mostThreads = warps * gpuMaxWarpSize;
constexpr int queryTiles = 2;  // Of one warp. Each tile of keys or values that it loads serves all of them.
constexpr int keyTiles = 4;    // Of one step.
constexpr int headTiles = headSize / gpuTileSize;
constexpr int queriesPerWarp = queryTiles * gpuTileSize, queriesPerBlock = warps * queriesPerWarp;
constexpr int keysPerStep = keyTiles * gpuTileSize;
constexpr int chunk = 8;  // The halves in 16 bytes, which is what one lane copies or loads.

// exp(score / sqrt(headSize)) is 2^(score * scale), and the hardware's own power is that of two.
constexpr float scale = 1.44269504f / 8;
static_assert(headSize == 8 * 8);

// Some tokens in shared memory.
template <int rows>
struct Panel {
  gpuHalf elements[rows][headSize];

  // Swizzling: each row holds its chunks in another order, so that a column of chunks lies in all banks with no
  // padding. firstRow is a multiple of 8; apart from the rest, it costs no instruction.
  __device__ __forceinline__ gpuHalf* at(unsigned firstRow, unsigned row, unsigned column) {
    return elements[firstRow] + (row * headSize + (column ^ row % 8 * chunk));
  }

  // The addresses of the tile in the given row and column of tiles.
  __device__ __forceinline__ auto tile(int y, int x) {
    return [this, y, x](int row, int column) { return at(y * gpuTileSize, row, x * gpuTileSize + column); };
  }

  __device__ __forceinline__ void startCopy(const gpuHalf* matrix, int firstToken, int tokens) {
    constexpr int chunksPerRow = headSize / chunk;
    int row = threadIdx.x / chunksPerRow, column = threadIdx.x % chunksPerRow * chunk;
    const gpuHalf* own = matrix + firstToken * headSize + threadIdx.x * chunk;
#pragma unroll
    for (int first = 0; first < rows; first += warps * gpuWarpSize() / chunksPerRow) {
      gpuCopyAsync<16>(at(first, row, column), own + first * headSize, first < tokens - firstToken - row);
    }
  }
};
using KeyPanel = Panel<keysPerStep>;

// A value for each of the lane's queries.
struct PerQuery {
  float of[queryTiles][gpuMaxTileRowsPerLane];
};

template <typename Visit>
__device__ __forceinline__ void forEachQuery(Visit visit) {
#pragma unroll
  for (int y = 0; y < queryTiles; ++y) {
#pragma unroll
    for (int i = 0; i < gpuMaxTileRowsPerLane; ++i) {
      if (i < gpuTileRowsPerLane()) visit(y, i);
    }
  }
}

// A warp's queries on their way past the keys, all in registers.
struct Attender {
  gpuTileA<gpuHalf> queries[queryTiles][headTiles];
  gpuTileSum<float> scores[queryTiles];             // Of one tile of keys.
  gpuTileA<gpuHalf> weights[queryTiles][keyTiles];  // Of one step: 2^(score * scale - shift).
  gpuTileSum<float> sums[queryTiles][headTiles];
  PerQuery shift;
  PerQuery total = {}, added;  // Of this lane's weights alone. The lanes of a row add theirs up once, at the end.

  // A key beyond the last gets no weight.
  __device__ __forceinline__ void score(KeyPanel& keys, int tile, int keysLeft) {
#pragma unroll
    for (gpuTileSum<float>& sum : scores) sum = {};
#pragma unroll
    for (int depth = 0; depth < headTiles; ++depth) {
      gpuTileB<gpuHalf> key;
      gpuLoadSharedTileTransposed(key, keys.tile(tile, depth));
#pragma unroll
      for (int y = 0; y < queryTiles; ++y) gpuMultiplyTiles(scores[y], queries[y][depth], key);
    }
    if (keysLeft >= keysPerStep) return;
    forEachQuery([&](int y, int i) {
#pragma unroll
      for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
        if (tile * gpuTileSize + gpuTileColumn(j) >= keysLeft) scores[y].values[i][j] = -INFINITY;
      }
    });
  }

  __device__ __forceinline__ void weigh(int tile) {
    forEachQuery([&](int y, int i) {
#pragma unroll
      for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
        float& own = scores[y].values[i][j];
        own = gpuFastExp2(own * scale - shift.of[y][i]);
        added.of[y][i] = tile + j == 0 ? own : added.of[y][i] + own;
      }
      added.of[y][i] = gpuComputeHere(added.of[y][i]);  // Put off, the additions would keep every weight in a register.
    });
#pragma unroll
    for (int y = 0; y < queryTiles; ++y) weights[y][tile] = gpuRoundToTileA(scores[y]);
  }

  __device__ __forceinline__ void addValues(KeyPanel& values, int tile) {
#pragma unroll
    for (int x = 0; x < headTiles; ++x) {
      gpuTileB<gpuHalf> value;
      gpuLoadSharedTile(value, values.tile(tile, x));
#pragma unroll
      for (int y = 0; y < queryTiles; ++y) gpuMultiplyTiles(sums[y][x], weights[y][tile], value);
    }
  }

  // The usual step, for a full panel of keys. The values lag one step behind, so that the tensor cores have work during
  // the powers of two.
  //
  // The shift need not be the largest score, only so near that no weight overflows a half. So the old one is kept, and
  // no maximum is looked for. Returns whether that has held.
  __device__ __forceinline__ bool addValuesAndWeigh(KeyPanel& values, KeyPanel& keys) {
#pragma unroll keyTiles  // Without the count, clang gives up on so long a loop, and `weights` leaves the registers.
    for (int tile = 0; tile < keyTiles; ++tile) {
      // The two barriers only keep the compiler from moving all the products ahead of all the powers.
      score(keys, tile, keysPerStep);
      gpuSyncWarp();
      addValues(values, tile);
      gpuSyncWarp();
      weigh(tile);
    }
    constexpr float largestHalf = 65504;
    bool fits = true;
    forEachQuery([&](int y, int i) { fits &= added.of[y][i] <= largestHalf; });
    return gpuAll(fits);
  }

  // The online softmax: the shift rises to the largest score, and what was added before shrinks to match.
  __device__ __forceinline__ void raiseShiftAndWeigh(KeyPanel& keys, int keysLeft) {
    PerQuery raised = shift;
#pragma unroll 1
    for (int tile = 0; tile < keyTiles; ++tile) {
      score(keys, tile, keysLeft);
      forEachQuery([&](int y, int i) {
#pragma unroll
        for (float own : scores[y].values[i]) raised.of[y][i] = fmaxf(raised.of[y][i], own * scale);
      });
    }
    forEachQuery([&](int y, int i) {
      float largest = gpuMaxAlongTileRow(raised.of[y][i]);
      float shrink = gpuFastExp2(shift.of[y][i] - largest);
      shift.of[y][i] = largest;
      total.of[y][i] *= shrink;
#pragma unroll
      for (int column = 0; column < headTiles * gpuTileColumnsPerLane; ++column) {
        sums[y][column / gpuTileColumnsPerLane].values[i][column % gpuTileColumnsPerLane] *= shrink;
      }
    });
#pragma unroll
    for (int tile = 0; tile < keyTiles; ++tile) {
      score(keys, tile, keysLeft);
      weigh(tile);
    }
  }

  __device__ __forceinline__ void store(gpuHalf* out, int firstQuery, int tokens) {
    forEachQuery([&](int y, int i) {
      float share = 1 / gpuSumAlongTileRow(total.of[y][i]);
      int query = firstQuery + y * gpuTileSize + gpuTileRow(i);
      if (query >= tokens) return;
#pragma unroll
      for (int x = 0; x < headTiles; ++x) {
#pragma unroll
        for (int j = 0; j < gpuTileColumnsPerLane; j += 2) {
          auto* pair = reinterpret_cast<gpuHalf2*>(out + query * headSize + x * gpuTileSize + gpuTileColumn(j));
          *pair = __floats2half2_rn(sums[y][x].values[i][j] * share, sums[y][x].values[i][j + 1] * share);
        }
      }
    });
  }
};

// blockIdx.y is the head.
__global__ void __launch_bounds__(mostThreads)
    attentionKernel(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int tokens) {
  // Two of each: the next keys and values arrive while these are used.
  __shared__ __align__(128) KeyPanel keys[2], values[2];
  __shared__ __align__(128) Panel<queriesPerBlock> queries;
  size_t head = size_t(blockIdx.y) * tokens * headSize;
  int firstQuery = blockIdx.x * queriesPerBlock, warp = threadIdx.x / gpuWarpSize();
  queries.startCopy(q + head, firstQuery, tokens);
  keys[0].startCopy(k + head, 0, tokens);
  gpuCommitCopies();
  gpuWaitForCopies();
  __syncthreads();

  Attender own;
  forEachQuery([&](int y, int i) { own.shift.of[y][i] = -INFINITY; });
#pragma unroll
  for (int tile = 0; tile < queryTiles * headTiles; ++tile) {
    int y = tile / headTiles, x = tile % headTiles;
    gpuLoadSharedTile(own.queries[y][x], queries.tile(warp * queryTiles + y, x));
  }

  // A step fetches the next keys, weighs its own, and adds the values of the step before.
  int now = 0;
  for (int firstKey = 0; firstKey < tokens; firstKey += keysPerStep, now ^= 1) {
    keys[now ^ 1].startCopy(k + head, firstKey + keysPerStep, tokens);
    values[now].startCopy(v + head, firstKey, tokens);
    gpuCommitCopies();

    int keysLeft = tokens - firstKey;
    bool shiftHeld = firstKey > 0 && own.addValuesAndWeigh(values[now ^ 1], keys[now]);
    if (!shiftHeld || keysLeft < keysPerStep) own.raiseShiftAndWeigh(keys[now], keysLeft);
    forEachQuery([&](int y, int i) { own.total.of[y][i] += own.added.of[y][i]; });
    gpuWaitForCopies();
    __syncthreads();
  }
#pragma unroll
  for (int tile = 0; tile < keyTiles; ++tile) own.addValues(values[now ^ 1], tile);
  own.store(out + head, firstQuery + warp * queriesPerWarp, tokens);
}

void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  dim3 grid((tokens + queriesPerBlock - 1) / queriesPerBlock, heads);
  attentionKernel<<<grid, warps * warpSize>>>(q, k, v, out, tokens);
  GPU_CHECK(gpuGetLastError());
}
