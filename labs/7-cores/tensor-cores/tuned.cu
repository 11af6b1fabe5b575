// Tensor cores multiply faster than anything can feed them, so all of this is about moving tiles: as few as possible,
// in as few instructions as possible, and early enough that nothing waits.
#include <gpu/async_copy.h>
#include <gpu/compute_here.h>
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include <algorithm>

#include "lab.h"

constexpr int chunk = 8;  // The halves in 16 bytes, which is what one lane copies or loads.
constexpr int mostThreads = 256;

__host__ __device__ constexpr int divideUp(int count, int size) { return (count + size - 1) / size; }

// Its rows start at multiples of 16 bytes, and end with zeros up to the next.
struct Matrix {
  const gpuHalf* elements;
  int rows, columns, stride;
};

// A piece of a matrix in shared memory.
template <int rows, int columns>
struct Panel {
  gpuHalf elements[rows][columns];

  // Swizzling: each row holds its chunks in another order, so that a column of chunks lies in all banks with no
  // padding. firstRow is a multiple of 8; apart from the rest, it costs no instruction.
  __device__ __forceinline__ gpuHalf* at(unsigned firstRow, unsigned row, unsigned column) {
    unsigned turn = columns >= 64 ? row % 8 : row / 2 % 4;
    return elements[firstRow] + (row * columns + (column ^ turn * chunk));
  }

  // Asynchronous copies need no registers, and fill in the zeros beyond the edges.
  __device__ __forceinline__ void startCopy(const Matrix& from, int firstRow, int firstColumn, int threads) {
    int row = gpuComputeHere(threadIdx.x / (columns / chunk));  // Its addresses are not worth a register each.
    int column = threadIdx.x % (columns / chunk) * chunk;
    const gpuHalf* own = from.elements + (size_t(firstRow + row) * from.stride + (firstColumn + column));
    int rowsLeft = firstColumn + column < from.columns ? from.rows - firstRow - row : 0;
#pragma unroll
    for (int first = 0; first < rows; first += threads / (columns / chunk)) {
      gpuCopyAsync<16>(at(first, row, column), own + first * from.stride, first < rowsLeft);
    }
  }
};

// Larger blocks reuse each byte more often, and smaller ones share a small matrix out among more multiprocessors.
struct Wide {
  static constexpr int warpsAcross = 4, tiles = 4, depth = 64, stages = 3;
  static constexpr float speed = 1;
};
struct Square {
  static constexpr int warpsAcross = 2, tiles = 4, depth = 32, stages = 4;
  static constexpr float speed = 0.88f;
};
struct Small {
  static constexpr int warpsAcross = 2, tiles = 2, depth = 64, stages = 4;
  static constexpr float speed = 0.6f;
};

// A warp makes tiles x tiles tiles of c, so each tile that it loads takes part in that many products.
template <typename Shape>
struct Block : Shape {
  static constexpr int warps = 2 * Shape::warpsAcross;
  static constexpr int warpSide = Shape::tiles * gpuTileSize;
  static constexpr int rows = 2 * warpSide, columns = Shape::warpsAcross * warpSide;

  struct Stage {
    Panel<rows, Shape::depth> a;
    Panel<Shape::depth, columns> b;
  };
  static constexpr size_t sharedBytes = Shape::stages * sizeof(Stage);
};

// Blocks go down a band of rows before they go across, so those that run together find each other's panels in the
// cache.
__device__ __forceinline__ int2 placeOfBlock(int down, int across) {
  constexpr int bandHeight = 16;
  int top = blockIdx.x / (bandHeight * across) * bandHeight, inBand = blockIdx.x % (bandHeight * across);
  int height = min(bandHeight, down - top);
  return make_int2(inBand / height, top + inBand % height);
}

template <typename B>
__global__ void __launch_bounds__(mostThreads) matmulKernel(Matrix a, Matrix b, float* c) {
  extern __shared__ __align__(128) char memory[];
  auto* ring = reinterpret_cast<typename B::Stage*>(memory);
  int2 place = placeOfBlock(divideUp(a.rows, B::rows), divideUp(b.columns, B::columns));
  int firstRow = place.y * B::rows, firstColumn = place.x * B::columns;
  int warp = threadIdx.x / gpuWarpSize();
  int warpRow = warp / B::warpsAcross * B::warpSide, warpColumn = warp % B::warpsAcross * B::warpSide;

  // Two sets of tiles: the next is loaded while the tensor cores work on this one.
  gpuTileA<gpuHalf> left[2][B::tiles];
  gpuTileB<gpuHalf> right[2][B::tiles];
  auto loadTiles = [&](int set, typename B::Stage& stage, int depth) {
#pragma unroll
    for (int tile = 0; tile < B::tiles; ++tile) {
      int top = warpRow + tile * gpuTileSize, side = warpColumn + tile * gpuTileSize;
      gpuLoadSharedTile(left[set][tile], [&](int row, int column) { return stage.a.at(top, row, depth + column); });
      gpuLoadSharedTile(right[set][tile], [&](int row, int column) { return stage.b.at(depth, row, side + column); });
    }
  };

  // A ring of stages: the copies run several steps ahead of the arithmetic, and each step needs just one barrier.
  auto stageOf = [&](unsigned step) -> typename B::Stage& { return ring[step % B::stages]; };
  auto startCopies = [&](int step) {
    stageOf(step).a.startCopy(a, firstRow, step * B::depth, B::warps * gpuWarpSize());
    stageOf(step).b.startCopy(b, step * B::depth, firstColumn, B::warps * gpuWarpSize());
    gpuCommitCopies();
  };
  auto enter = [&](int step) {
    gpuWaitForCopies<B::stages - 2>();
    __syncthreads();
    loadTiles(0, stageOf(step), 0);
  };
  for (int step = 0; step < B::stages - 1; ++step) startCopies(step);
  enter(0);

  constexpr int slices = B::depth / gpuTileSize;
  gpuTileSum<float> sums[B::tiles][B::tiles];
  for (int step = 0; step * B::depth < a.columns; ++step) {
#pragma unroll
    for (int slice = 0; slice < slices; ++slice) {
      if (slice + 1 < slices) loadTiles((slice + 1) % 2, stageOf(step), (slice + 1) * gpuTileSize);
      if (slice == 0) startCopies(step + B::stages - 1);
      if (slice + 1 == slices) enter(step + 1);
#pragma unroll
      for (int i = 0; i < B::tiles * B::tiles; ++i) {
        int y = i / B::tiles, x = i % B::tiles;
        gpuMultiplyTiles(sums[y][x], left[slice % 2][y], right[slice % 2][x]);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < B::tiles * B::tiles; ++i) {
    int y = i / B::tiles, x = i % B::tiles;
    int row = firstRow + warpRow + y * gpuTileSize, column = firstColumn + warpColumn + x * gpuTileSize;
    gpuStoreTile(sums[y][x], c + (size_t(row) * b.columns + column), b.columns, a.rows - row, b.columns - column);
  }
}

// Each thread fills one chunk of `to`.
__global__ void alignRowsKernel(const gpuHalf* from, gpuHalf* to, int rows, int columns, int stride) {
  unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  int row = index / (stride / chunk), column = index % (stride / chunk) * chunk;
  if (row >= rows) return;
  __align__(16) gpuHalf own[chunk];
#pragma unroll
  for (int i = 0; i < chunk; ++i) {
    own[i] = column + i < columns ? from[size_t(row) * columns + column + i] : gpuFloatToHalf(0);
  }
  reinterpret_cast<uint4*>(to)[index] = *reinterpret_cast<uint4*>(own);
}

// Rows that are not whole chunks are copied once to where they are. That costs less than narrow copies in every block.
static Matrix withAlignedRows(const gpuHalf* elements, int rows, int columns, gpuHalf*& scratch) {
  if (columns % chunk == 0) return {elements, rows, columns, columns};
  Matrix aligned{scratch, rows, columns, divideUp(columns, 64) * 64};
  alignRowsKernel<<<divideUp(rows * (aligned.stride / chunk), mostThreads), mostThreads>>>(elements, scratch, rows,
                                                                                           columns, aligned.stride);
  scratch += size_t(rows) * aligned.stride;
  return aligned;
}

struct Plan {
  float cost;
  void (*kernel)(Matrix, Matrix, float*);
  int blocks, threads;
  size_t sharedBytes;
};

// The time is that of the multiprocessor with the most blocks.
template <typename Shape>
static Plan planFor(int m, int n, const gpuDeviceProp& device) {
  using B = Block<Shape>;
  int blocks = divideUp(m, B::rows) * divideUp(n, B::columns), threads = B::warps * device.warpSize;
  bool fits = B::sharedBytes <= device.sharedMemPerBlockOptin && threads <= mostThreads;
  float cost = divideUp(blocks, device.multiProcessorCount) / B::speed * B::rows * B::columns;
  return {fits ? cost : INFINITY, matmulKernel<B>, blocks, threads, B::sharedBytes};
}

static gpuDeviceProp describeDevice() {
  gpuDeviceProp device;
  GPU_CHECK(gpuGetDeviceProperties(&device, 0));
  return device;
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* scratch) {
  static const gpuDeviceProp device = describeDevice();
  Matrix left = withAlignedRows(a, m, k, scratch);
  Matrix right = withAlignedRows(b, k, n, scratch);
  Plan plan = std::min({planFor<Wide>(m, n, device), planFor<Square>(m, n, device), planFor<Small>(m, n, device)},
                       [](const Plan& one, const Plan& other) { return one.cost < other.cost; });
  GPU_CHECK(gpuFuncSetAttribute(plan.kernel, gpuFuncAttributeMaxDynamicSharedMemorySize, plan.sharedBytes));
  plan.kernel<<<plan.blocks, plan.threads, plan.sharedBytes>>>(left, right, c);
  GPU_CHECK(gpuGetLastError());
}
