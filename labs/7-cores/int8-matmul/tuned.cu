// The design of the tuned file of tensor-cores, for bytes. A tile of char2 is 32 bytes deep, which is what the fastest
// integer instruction takes, and the scales are applied in the registers.
#include <gpu/async_copy.h>
#include <gpu/compute_here.h>
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int chunk = 16;       // The bytes that one lane copies or loads.
constexpr int stepDepth = 128;  // A line of the cache, and a row of the banks.
constexpr int chunksInRow = stepDepth / chunk;
constexpr int warpsAcross = 2, warps = warpsAcross * warpsAcross;

__host__ __device__ constexpr int divideUp(int count, int size) { return (count + size - 1) / size; }

// Some rows of x or of w in shared memory, for one step along the depth.
template <int rows>
struct Panel {
  int8_t bytes[rows][stepDepth];

  // Swizzling: each row holds its chunks in another order, so that a column of chunks lies in all banks with no
  // padding. firstRow is a multiple of 8; apart from the rest, it costs no instruction.
  __device__ __forceinline__ int8_t* at(unsigned firstRow, unsigned row, unsigned column) {
    return bytes[firstRow] + (row * stepDepth + (column ^ row % 8 * chunk));
  }

  // The addresses of a tile, whose columns are pairs of bytes.
  __device__ __forceinline__ auto tile(int firstRow, int slice) {
    return [=](int row, int pair) {
      return reinterpret_cast<char2*>(at(firstRow, row, 2 * (slice * gpuTileSize + pair)));
    };
  }

  // Every row starts at a multiple of `alignment` bytes. Beyond the matrix, the panel gets zeros.
  template <int alignment>
  __device__ __forceinline__ void startCopy(const int8_t* matrix, int height, int k, int top, int start) {
    int row = gpuComputeHere(threadIdx.x / chunksInRow);  // Its addresses are not worth a register each.
    int column = threadIdx.x % chunksInRow * (alignment > 1 ? alignment : chunk);
    const int8_t* own = matrix + (size_t(top + row) * k + start + column);
    int rowsLeft = start + column < k ? height - top - row : 0;
    constexpr int unrolling = alignment > 1 ? rows : 1;
#pragma unroll unrolling
    for (int first = 0; first < rows; first += warps * gpuWarpSize() / chunksInRow) {
      auto isInside = [&](int offset) { return first < rowsLeft && (offset == 0 || start + column + offset < k); };
      if constexpr (alignment > 1) {
#pragma unroll
        for (int offset = 0; offset < stepDepth; offset += chunksInRow * alignment)
          gpuCopyAsync<alignment>(at(first, row, column + offset), own + first * k + offset, isInside(offset));
      } else {
        alignas(chunk) int8_t gathered[chunk];
#pragma unroll
        for (int i = 0; i < chunk; ++i) gathered[i] = isInside(i) ? own[first * k + i] : 0;
        *reinterpret_cast<uint4*>(at(first, row, column)) = *reinterpret_cast<const uint4*>(gathered);
      }
    }
  }
};

// A warp makes tiles x tiles tiles of y, so each tile that it loads takes part in that many products.
template <int tileCount, int stageCount>
struct Block {
  static constexpr int tiles = tileCount, stages = stageCount;
  static constexpr int warpSide = tiles * gpuTileSize, side = warpsAcross * warpSide;

  struct Stage {
    Panel<side> x, w;
  };
  static constexpr int sharedBytes = stages * sizeof(Stage);
};

struct Layer {
  const int8_t *x, *w;
  const float *xScales, *wScales;
  float* y;
  int m, n, k;
};

// Blocks go down a band of rows before they go across, so those that run together find each other's panels in the
// cache.
__device__ __forceinline__ int2 placeOfBlock(int down, int across) {
  constexpr int bandHeight = 16;
  int top = blockIdx.x / (bandHeight * across) * bandHeight, inBand = blockIdx.x % (bandHeight * across);
  int height = min(bandHeight, down - top);
  return make_int2(inBand / height, top + inBand % height);
}

__device__ __forceinline__ void storeScaled(const gpuTileSum<int>& sums, const Layer& layer, int top, int left) {
  gpuTileSum<float> scaled;
#pragma unroll
  for (int i = 0; i < gpuMaxTileRowsPerLane * gpuTileColumnsPerLane; ++i) {
    int y = i / gpuTileColumnsPerLane, x = i % gpuTileColumnsPerLane;
    int row = min(top + gpuTileRow(y), layer.m - 1), column = min(left + gpuTileColumn(x), layer.n - 1);
    scaled.values[y][x] = sums.values[y][x] * __ldg(&layer.xScales[row]) * __ldg(&layer.wScales[column]);
  }
  gpuStoreTile(scaled, layer.y + (size_t(top) * layer.n + left), layer.n, layer.m - top, layer.n - left);
}

template <typename B, int alignment>
__global__ void __launch_bounds__(warps* gpuMaxWarpSize) quantizedMatmulKernel(Layer layer) {
  extern __shared__ __align__(128) char memory[];
  auto stageOf = [&](unsigned step) ->
      typename B::Stage& { return reinterpret_cast<typename B::Stage*>(memory)[step % B::stages]; };
  int2 place = placeOfBlock(divideUp(layer.m, B::side), divideUp(layer.n, B::side));
  int top = place.y * B::side, left = place.x * B::side, warp = threadIdx.x / gpuWarpSize();
  int warpRow = warp / warpsAcross * B::warpSide, warpColumn = warp % warpsAcross * B::warpSide;

  // Two sets of tiles: the next is loaded while the tensor cores work on this one.
  gpuTileA<char2> inputs[2][B::tiles];
  gpuTileB<char2> weights[2][B::tiles];
  auto loadTiles = [&](int step, int slice) {
#pragma unroll
    for (int i = 0; i < B::tiles; ++i) {
      gpuLoadSharedTile(inputs[slice % 2][i], stageOf(step).x.tile(warpRow + i * gpuTileSize, slice));
      gpuLoadSharedTileTransposed(weights[slice % 2][i], stageOf(step).w.tile(warpColumn + i * gpuTileSize, slice));
    }
  };

  // A ring of stages: the copies run several steps ahead of the arithmetic, and each step needs just one barrier.
  auto startCopies = [&](int step) {
    stageOf(step).x.template startCopy<alignment>(layer.x, layer.m, layer.k, top, step * stepDepth);
    stageOf(step).w.template startCopy<alignment>(layer.w, layer.n, layer.k, left, step * stepDepth);
    gpuCommitCopies();
  };
  auto enter = [&](int step) {
    gpuWaitForCopies<B::stages - 2>();
    __syncthreads();
    loadTiles(step, 0);
  };
  for (int step = 0; step < B::stages - 1; ++step) startCopies(step);
  enter(0);

  constexpr int slices = stepDepth / sizeof(char2) / gpuTileSize;
  gpuTileSum<int> sums[B::tiles][B::tiles];
  for (int step = 0; step * stepDepth < layer.k; ++step) {
#pragma unroll slices
    for (int slice = 0; slice < slices; ++slice) {
      if (slice + 1 < slices) loadTiles(step, slice + 1);
      if (slice == 0) startCopies(step + B::stages - 1);
      if (slice + 1 == slices) enter(step + 1);
#pragma unroll
      for (int i = 0; i < B::tiles * B::tiles; ++i) {
        int y = i / B::tiles, x = i % B::tiles;
        gpuMultiplyTiles(sums[y][x], inputs[slice % 2][y], weights[slice % 2][x]);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < B::tiles * B::tiles; ++i) {
    int y = i / B::tiles, x = i % B::tiles;
    storeScaled(sums[y][x], layer, top + warpRow + y * gpuTileSize, left + warpColumn + x * gpuTileSize);
  }
}

static int attributeOf(gpuDeviceAttr attribute) {
  int value = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&value, attribute, 0));
  return value;
}

template <typename B>
static int blocksFor(const Layer& layer) {
  return divideUp(layer.m, B::side) * divideUp(layer.n, B::side);
}

template <typename B, int alignment>
static void launch(const Layer& layer) {
  auto kernel = quantizedMatmulKernel<B, alignment>;
  GPU_CHECK(gpuFuncSetAttribute(kernel, gpuFuncAttributeMaxDynamicSharedMemorySize, B::sharedBytes));
  kernel<<<blocksFor<B>(layer), warps * attributeOf(gpuDevAttrWarpSize), B::sharedBytes>>>(layer);
  GPU_CHECK(gpuGetLastError());
}

void quantizedMatmul(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales, float* y, int m,
                     int n, int k) {
  using Large = Block<4, 3>;
  using Medium = Block<2, 4>;
  using Small = Block<1, 8>;
  Layer layer{x, w, xScales, wScales, y, m, n, k};
  size_t rowStarts = reinterpret_cast<size_t>(x) | reinterpret_cast<size_t>(w) | k;
  if (rowStarts % 4 != 0) return launch<Block<2, 2>, 1>(layer);
  if (rowStarts % chunk != 0) return launch<Medium, 4>(layer);

  // Larger blocks reuse each byte more often, but there must be enough of them for most of the SMs.
  int enough = attributeOf(gpuDevAttrMultiProcessorCount) * 2 / 3;
  bool largeFits = Large::sharedBytes <= attributeOf(gpuDevAttrMaxSharedMemoryPerBlockOptin);
  if (largeFits && m > Medium::side && blocksFor<Large>(layer) >= enough) return launch<Large, chunk>(layer);
  if (m > Small::side && blocksFor<Medium>(layer) >= enough) return launch<Medium, chunk>(layer);
  launch<Small, chunk>(layer);
}
