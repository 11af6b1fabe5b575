// With the scores in registers, memory is no longer the limit: every instruction that is not a tile product is.
#include <gpu/async_copy.h>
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
  gpuTileA<gpuHalf> weights[queryTiles][keyTiles];  // Of this step: 2^(score * scale - shift).
  gpuTileSum<float> sums[queryTiles][headTiles];
  PerQuery shift;
  PerQuery total = {}, added;  // Of this lane's weights alone. The lanes of a row add theirs up once, at the end.

  // Calls visit(x, scores) for each tile of keys. A key beyond the last gets no weight.
  template <typename Visit>
  __device__ __forceinline__ void forEachTileOfScores(KeyPanel& keys, int keysLeft, Visit visit) {
#pragma unroll
    for (int x = 0; x < keyTiles; ++x) {
      gpuTileSum<float> scores[queryTiles];
#pragma unroll
      for (int depth = 0; depth < headTiles; ++depth) {
        gpuTileB<gpuHalf> key;
        gpuLoadSharedTileTransposed(key, keys.tile(x, depth));
#pragma unroll
        for (int y = 0; y < queryTiles; ++y) gpuMultiplyTiles(scores[y], queries[y][depth], key);
      }
      if (keysLeft < keysPerStep) {
        forEachQuery([&](int y, int i) {
#pragma unroll
          for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
            if (x * gpuTileSize + gpuTileColumn(j) >= keysLeft) scores[y].values[i][j] = -INFINITY;
          }
        });
      }
      visit(x, scores);
    }
  }

  // The shift need not be the largest score, only near enough that no weight overflows a half. So the old one is kept,
  // and no maximum is looked for, until that fails. Returns whether it has held.
  __device__ __forceinline__ bool weigh(KeyPanel& keys, int keysLeft) {
    forEachTileOfScores(keys, keysLeft, [&](int x, gpuTileSum<float>(&scores)[queryTiles]) {
      forEachQuery([&](int y, int i) {
#pragma unroll
        for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
          float& own = scores[y].values[i][j];
          own = gpuFastExp2(own * scale - shift.of[y][i]);
          added.of[y][i] = x + j == 0 ? own : added.of[y][i] + own;
        }
      });
#pragma unroll
      for (int y = 0; y < queryTiles; ++y) weights[y][x] = gpuRoundToTileA(scores[y]);
    });
    constexpr float largestHalf = 65504;
    bool fits = true;
    forEachQuery([&](int y, int i) { fits &= added.of[y][i] <= largestHalf; });
    return gpuAll(fits);
  }

  // The online softmax: the shift rises to the largest score, and what was added before shrinks to match.
  __device__ __forceinline__ void raiseShift(KeyPanel& keys, int keysLeft) {
    PerQuery raised = shift;
    forEachTileOfScores(keys, keysLeft, [&](int, gpuTileSum<float>(&scores)[queryTiles]) {
      forEachQuery([&](int y, int i) {
#pragma unroll
        for (float score : scores[y].values[i]) raised.of[y][i] = fmaxf(raised.of[y][i], score * scale);
      });
    });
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
  }

  __device__ __forceinline__ void addValues(KeyPanel& values) {
    forEachQuery([&](int y, int i) { total.of[y][i] += added.of[y][i]; });
#pragma unroll
    for (int tile = 0; tile < keyTiles * headTiles; ++tile) {
      int depth = tile / headTiles, x = tile % headTiles;
      gpuTileB<gpuHalf> value;
      gpuLoadSharedTile(value, values.tile(depth, x));
#pragma unroll
      for (int y = 0; y < queryTiles; ++y) gpuMultiplyTiles(sums[y][x], weights[y][depth], value);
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
  auto startCopies = [&](unsigned step) {
    keys[step % 2].startCopy(k + head, step * keysPerStep, tokens);
    values[step % 2].startCopy(v + head, step * keysPerStep, tokens);
    gpuCommitCopies();
  };
  queries.startCopy(q + head, firstQuery, tokens);
  startCopies(0);
  gpuWaitForCopies();
  __syncthreads();

  Attender own;
  forEachQuery([&](int y, int i) { own.shift.of[y][i] = -INFINITY; });
#pragma unroll
  for (int tile = 0; tile < queryTiles * headTiles; ++tile) {
    int y = tile / headTiles, x = tile % headTiles;
    gpuLoadSharedTile(own.queries[y][x], queries.tile(warp * queryTiles + y, x));
  }

  for (int step = 0; step * keysPerStep < tokens; ++step) {
    startCopies(step + 1);
    // The usual step is compiled apart, with no test for the last key.
    int keysLeft = tokens - step * keysPerStep;
    if (step == 0 || keysLeft < keysPerStep || !own.weigh(keys[step & 1], keysPerStep)) {
      own.raiseShift(keys[step & 1], keysLeft);
      own.weigh(keys[step & 1], keysLeft);
    }
    own.addValues(values[step & 1]);
    gpuWaitForCopies();
    __syncthreads();
  }
  own.store(out + head, firstQuery + warp * queriesPerWarp, tokens);
}

void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  dim3 grid((tokens + queriesPerBlock - 1) / queriesPerBlock, heads);
  attentionKernel<<<grid, warps * warpSize>>>(q, k, v, out, tokens);
  GPU_CHECK(gpuGetLastError());
}
