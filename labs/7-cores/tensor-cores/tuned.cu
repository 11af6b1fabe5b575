// Tensor cores multiply faster than anything can feed them, so all of this is about moving tiles: as few as possible,
// in as few instructions as possible, and early enough that nothing waits.
#include <gpu/async_copy.h>
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include <algorithm>

#include "lab.h"

constexpr int chunk = 8;        // The halves in 16 bytes, which is what one lane copies or loads.
constexpr int stripWidth = 64;  // The halves in 128 bytes, which is a line of the cache and a row of the banks.
constexpr int stripChunks = stripWidth / chunk;
constexpr int stepDepth = stripWidth;
constexpr int mostThreads = 256;  // In a larger block, a thread would not get enough registers.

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
    return elements[firstRow] + (row * columns + (column ^ row % 8 * chunk));
  }
};

// A thread's share of the copies of a series of panels. Its addresses are computed once, and then only advanced.
// Asynchronous copies pass through no register, and can fill in zeros.
template <int warps, int rows, int columns>
class Copier {
  static constexpr int mostPasses = rows * stripChunks / (warps * gpuMinWarpSize);

 public:
  // Rows beyond the matrix read its last row instead. They only feed sums that are never stored.
  __device__ __forceinline__ Copier(const Matrix& from, int top, int left)
      : columnsLeft_(from.columns - left - column()) {
#pragma unroll
    for (int pass = 0; pass < mostPasses; ++pass) {
      size_t own = min(top + firstRow(pass) + row(), from.rows - 1);
      next_[pass] = from.elements + (own * from.stride + left + column());
    }
  }

  static constexpr int pieces = mostPasses * columns / stripWidth;

  // Copies a piece of the panel that starts `offset` elements after the next one, with zeros beyond the given height
  // and width.
  __device__ __forceinline__ void startPiece(Panel<rows, columns>& to, int piece, size_t offset = 0, int height = rows,
                                             int width = columns) {
    int pass = piece / (columns / stripWidth), strip = piece % (columns / stripWidth) * stripWidth;
    if (firstRow(pass) >= rows) return;  // Wider warps need fewer passes.
    bool inside = (height == rows || firstRow(pass) + row() < height) && (width == columns || column() < width);
    gpuCopyAsync<16>(to.at(firstRow(pass), row(), column()) + strip, next_[pass] + offset + strip,
                     inside && strip < columnsLeft_);
  }

  __device__ __forceinline__ void advance(int elements) {
#pragma unroll
    for (int pass = 0; pass < mostPasses; ++pass) next_[pass] += elements;
  }

 private:
  __device__ static int rowsAtOnce() { return warps * gpuWarpSize() / stripChunks; }
  __device__ static int firstRow(int pass) { return pass * rowsAtOnce(); }
  __device__ static int row() { return threadIdx.x / stripChunks; }
  __device__ static int column() { return threadIdx.x % stripChunks * chunk; }

  const gpuHalf* next_[mostPasses];
  int columnsLeft_;
};

// A warp makes tilesDown x tilesAcross tiles of c, so each tile that it loads takes part in several products. Large
// blocks reuse each byte more often, and the others waste less on a small or a flat matrix. Each speed was measured.
struct Large {
  static constexpr int warps = 4, warpsAcross = 2, tilesDown = 4, tilesAcross = 4, stages = 3;
  static constexpr float speed = 1;
};
struct ThreeQuarters : Large {
  static constexpr int tilesDown = 3;
  static constexpr float speed = 0.91f;
};
struct Medium {
  static constexpr int warps = 4, warpsAcross = 2, tilesDown = 2, tilesAcross = 4, stages = 4;
  static constexpr float speed = 0.87f;
};
struct MediumInLittleMemory : Medium {
  static constexpr int stages = 2;
  static constexpr float speed = 0.7f;
};
struct Small : Medium {
  static constexpr int tilesAcross = 2;
  static constexpr float speed = 0.67f;
};
struct FewRows : Small {
  static constexpr int warpsAcross = 4;
  static constexpr float speed = 0.68f;
};

// One of these fills an SM. Each copy delays the products a little, and wide blocks make fewer copies.
struct Widest {
  static constexpr int warps = 8, warpsAcross = 4, tilesDown = 4, tilesAcross = 4, stages = 4;
  static constexpr float speed = 1.03f;
};
struct Wide : Widest {
  static constexpr int tilesAcross = 3;
  static constexpr float speed = 0.97f;
};
struct WideAndLow : Wide {
  static constexpr int tilesDown = 3;
  static constexpr float speed = 0.95f;
};

template <typename Shape>
struct Block : Shape {
  static constexpr int warpRows = Shape::tilesDown * gpuTileSize, warpColumns = Shape::tilesAcross * gpuTileSize;
  static constexpr int rows = Shape::warps / Shape::warpsAcross * warpRows, columns = Shape::warpsAcross * warpColumns;

  struct Stage {
    Panel<rows, stepDepth> a;
    Panel<stepDepth, columns> b;
  };
  static constexpr int sharedBytes = Shape::stages * sizeof(Stage);
};

// The first `wholeTiles` tiles of c have a block each. The rest would leave SMs idle, so each of them has `parts`
// blocks, which share its depth (split-K). Those leave their sums in `partialSums`, and a second kernel adds them up.
struct Product {
  Matrix a, b;
  float* c;
  int wholeTiles, splitTiles, parts;
};

constexpr int partialSumCount = 1 << 24;
__device__ __align__(16) float partialSums[partialSumCount];

// Tiles go down a band of rows before they go across, so blocks that run together find each other's panels in the
// cache.
template <typename B>
__device__ __forceinline__ int2 cornerOfTile(const Product& product, int tile) {
  constexpr int bandHeight = 2048 / B::rows;
  int down = divideUp(product.a.rows, B::rows), across = divideUp(product.b.columns, B::columns);
  int top = tile / (bandHeight * across) * bandHeight, inBand = tile % (bandHeight * across);
  int height = min(bandHeight, down - top);
  return make_int2(inBand / height * B::columns, (top + inBand % height) * B::rows);
}

template <typename B>
__global__ void __launch_bounds__(mostThreads) matmulKernel(Product product) {
  if (B::sharedBytes > gpuMostSharedBytes) return;  // Such a GPU never gets this kernel, so it needs no code.
  extern __shared__ __align__(128) char memory[];
  auto* ring = reinterpret_cast<typename B::Stage*>(memory);
  int slot = blockIdx.x - product.wholeTiles, parts = slot < 0 ? 1 : product.parts, part = max(slot, 0) % parts;
  int2 corner = cornerOfTile<B>(product, product.wholeTiles + slot / parts);
  const Matrix &a = product.a, &b = product.b;
  int allSteps = divideUp(a.columns, stepDepth), firstStep = allSteps * part / parts;
  int steps = allSteps * (part + 1) / parts - firstStep;
  int warp = threadIdx.x / gpuWarpSize();
  int warpRow = warp / B::warpsAcross * B::warpRows, warpColumn = warp % B::warpsAcross * B::warpColumns;

  // The next slice's tiles are loaded while the tensor cores work on this one's. There is no room for two sets of both
  // kinds, so a left tile is replaced right after its last use.
  gpuTileA<gpuHalf> left[B::tilesDown];
  gpuTileB<gpuHalf> right[2][B::tilesAcross];
  auto loadLeft = [&](int stage, int slice, int y) {
    int top = warpRow + y * gpuTileSize, depth = slice * gpuTileSize;
    gpuLoadSharedTile(left[y], [&](int row, int column) { return ring[stage].a.at(top, row, depth + column); });
  };
  auto loadRight = [&](int stage, int slice) {
#pragma unroll
    for (int x = 0; x < B::tilesAcross; ++x) {
      int side = warpColumn + x * gpuTileSize, depth = slice * gpuTileSize;
      gpuLoadSharedTile(right[slice % 2][x],
                        [&](int row, int column) { return ring[stage].b.at(depth, row, side + column); });
    }
  };

  // The order of the steps is free. Only the last can pass the depth, so it goes first, and the loop needs no check.
  Copier<B::warps, B::rows, stepDepth> fromA(a, corner.y, firstStep * stepDepth);
  Copier<B::warps, stepDepth, B::columns> fromB(b, firstStep * stepDepth, corner.x);
  constexpr int piecesOfA = decltype(fromA)::pieces, piecesOfB = decltype(fromB)::pieces;
  int lastStart = (steps - 1) * stepDepth, lastDepth = min(a.columns - firstStep * stepDepth - lastStart, stepDepth);
#pragma unroll
  for (int i = 0; i < piecesOfA; ++i) fromA.startPiece(ring[0].a, i, lastStart, B::rows, lastDepth);
#pragma unroll
  for (int i = 0; i < piecesOfB; ++i) fromB.startPiece(ring[0].b, i, size_t(lastStart) * b.stride, lastDepth);
  gpuCommitCopies();

  // A ring of stages: the copies run several steps ahead of the arithmetic, and each step needs just one barrier. A
  // stage's copies can start in several bursts, so that the loads of tiles never queue behind all of them.
  auto startCopies = [&](int stage, bool isNeeded, int burst, int bursts) {
    if (isNeeded) {
#pragma unroll
      for (int i = 0; i < piecesOfA + piecesOfB; ++i) {
        if (i * bursts / (piecesOfA + piecesOfB) != burst) continue;
        i < piecesOfA ? fromA.startPiece(ring[stage].a, i) : fromB.startPiece(ring[stage].b, i - piecesOfA);
      }
    }
    if (burst != bursts - 1) return;
    fromA.advance(stepDepth);
    fromB.advance(stepDepth * b.stride);
    gpuCommitCopies();
  };
  auto waitForNextStage = [] {
    gpuWaitForCopies<B::stages - 2>();
    __syncthreads();
  };
#pragma unroll
  for (int stage = 1; stage < B::stages - 1; ++stage) startCopies(stage, stage < steps, 0, 1);
  waitForNextStage();
  loadRight(0, 0);
#pragma unroll
  for (int y = 0; y < B::tilesDown; ++y) loadLeft(0, 0, y);

  constexpr int slices = stepDepth / gpuTileSize;
  gpuTileSum<float> sums[B::tilesDown][B::tilesAcross];
  // If a compiler made this long function a call, the sums would have to leave their registers.
  auto runStep = [&](int stage, bool copies, int bursts) __attribute__((always_inline)) {
#pragma unroll slices
    for (int slice = 0; slice < slices; ++slice) {
      int nextSlice = (slice + 1) % slices, stageOfNext = nextSlice > 0 ? stage : (stage + 1) % B::stages;
      if (nextSlice == 0) waitForNextStage();
      loadRight(stageOfNext, nextSlice);
      if (slice < bursts) startCopies((stage + B::stages - 1) % B::stages, copies, slice, bursts);
#pragma unroll
      for (int y = 0; y < B::tilesDown; ++y) {
#pragma unroll
        for (int x = 0; x < B::tilesAcross; ++x) gpuMultiplyTiles(sums[y][x], left[y], right[slice % 2][x]);
        loadLeft(stageOfNext, nextSlice, y);
      }
    }
  };
  // Unrolled once round the ring, the loop has only constant addresses in shared memory.
  for (; steps >= 2 * B::stages - 1; steps -= B::stages) {
#pragma unroll B::stages
    for (int stage = 0; stage < B::stages; ++stage) runStep(stage, true, slices - 1);
  }
#pragma unroll 1
  for (int step = 0; step < steps; ++step) runStep(step % B::stages, step + B::stages - 1 < steps, 1);

  int stride = parts > 1 ? B::columns : b.columns;
  float* out =
      parts > 1 ? &partialSums[slot * B::rows * B::columns] : product.c + (size_t(corner.y) * stride + corner.x);
#pragma unroll
  for (int i = 0; i < B::tilesDown * B::tilesAcross; ++i) {
    int y = i / B::tilesAcross, x = i % B::tilesAcross;
    int row = warpRow + y * gpuTileSize, column = warpColumn + x * gpuTileSize;
    gpuStoreTile(sums[y][x], out + (size_t(row) * stride + column), stride, a.rows - corner.y - row,
                 b.columns - corner.x - column);
  }
}

// blockIdx.y counts the tiles that were split, and each thread makes four elements of c.
template <typename B>
__global__ void addPartsKernel(Product product) {
  int place = (blockIdx.x * mostThreads + threadIdx.x) * 4, n = product.b.columns;
  int2 corner = cornerOfTile<B>(product, product.wholeTiles + blockIdx.y);
  int row = corner.y + place / B::columns, column = corner.x + place % B::columns;
  if (row >= product.a.rows || column >= n) return;
  float4 sum = {};
#pragma unroll 8
  for (int part = 0; part < product.parts; ++part) {
    float4 more = *reinterpret_cast<const float4*>(
        &partialSums[(blockIdx.y * product.parts + part) * B::rows * B::columns + place]);
    sum.x += more.x, sum.y += more.y, sum.z += more.z, sum.w += more.w;
  }
  float* out = product.c + size_t(row) * n + column;
  const float four[] = {sum.x, sum.y, sum.z, sum.w};
  if (n % 4 == 0) *reinterpret_cast<float4*>(out) = sum;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (n % 4 != 0 && column + i < n) out[i] = four[i];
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
// It also pays for rows that are not whole sectors, if each element has many uses.
static Matrix withAlignedRows(const gpuHalf* elements, int rows, int columns, int uses, gpuHalf*& scratch) {
  constexpr int manyUses = 2048, sector = 2 * chunk;
  if (columns % (uses < manyUses ? chunk : sector) == 0) return {elements, rows, columns, columns};
  Matrix aligned{scratch, rows, columns, divideUp(columns, stripWidth) * stripWidth};
  alignRowsKernel<<<divideUp(rows * (aligned.stride / chunk), mostThreads), mostThreads>>>(elements, scratch, rows,
                                                                                           columns, aligned.stride);
  scratch += size_t(rows) * aligned.stride;
  return aligned;
}

static int attributeOf(gpuDeviceAttr attribute) {
  int value = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&value, attribute, 0));
  return value;
}

template <typename B>
static void launch(const Product& product) {
  int blocks = product.wholeTiles + product.splitTiles * product.parts;
  matmulKernel<B><<<blocks, B::warps * attributeOf(gpuDevAttrWarpSize), B::sharedBytes>>>(product);
  dim3 grid(B::rows * B::columns / 4 / mostThreads, product.splitTiles);
  if (product.splitTiles > 0) addPartsKernel<B><<<grid, mostThreads>>>(product);
}

// It is 0 if a block needs more shared memory than this GPU has, or too many threads.
template <typename B>
static int blocksThatFitAnSm() {
  int blocks = 0, threads = B::warps * attributeOf(gpuDevAttrWarpSize);
  if (threads > mostThreads || B::sharedBytes > attributeOf(gpuDevAttrMaxSharedMemoryPerBlockOptin)) return 0;
  GPU_CHECK(gpuFuncSetAttribute(matmulKernel<B>, gpuFuncAttributeMaxDynamicSharedMemorySize, B::sharedBytes));
  GPU_CHECK(gpuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, matmulKernel<B>, threads, B::sharedBytes));
  return blocks;
}

struct Plan {
  float cost;
  Product product;
  void (*launch)(const Product&);
};

// A plan's cost is the work of the busiest SM, in multiply-adds. The overheads were fitted to measurements.
template <typename B>
static void consider(Plan& best) {
  constexpr int area = B::rows * B::columns, leastDepth = 4 * stepDepth;
  constexpr float depthToStart = 120, waitPerDepth = 660, costOfLaunch = 7.5e6f, costOfPartialSum = 2.3f;
  static const int multiprocessors = attributeOf(gpuDevAttrMultiProcessorCount), blocksPerSm = blocksThatFitAnSm<B>();
  if (blocksPerSm == 0) return;
  Product product = best.product;
  int depth = product.a.columns;
  int tiles = divideUp(product.a.rows, B::rows) * divideUp(product.b.columns, B::columns);
  // If long and short blocks all start at once, one SM may get two long ones.
  int waves = tiles < multiprocessors * blocksPerSm ? 0 : tiles / multiprocessors;
  int rest = tiles - waves * multiprocessors;
  // Where two blocks share an SM, one works while the other starts, ends or waits.
  float start = depthToStart / std::min(blocksPerSm, 2);
  auto costOf = [&](int parts) { return area * (start + divideUp(depth, parts)) / B::speed; };

  int mostParts = rest == 0 ? 1 : std::max(1, std::min(depth / leastDepth, partialSumCount / area / rest));
  for (int parts = 1; parts <= mostParts; ++parts) {
    float cost = waves * costOf(1) + divideUp(rest * parts, multiprocessors) * costOf(parts);
    bool worksAlone = tiles + rest * (parts - 1) <= multiprocessors;
    if (blocksPerSm > 1 && worksAlone) cost += waitPerDepth * divideUp(depth, parts);
    if (parts > 1) cost += costOfLaunch + costOfPartialSum * rest * parts * area;
    product.splitTiles = parts > 1 ? rest : 0, product.parts = parts;
    product.wholeTiles = tiles - product.splitTiles;
    if (cost < best.cost) best = {cost, product, launch<B>};
  }
}

template <typename... Shapes>
static Plan bestPlan(const Product& product) {
  Plan best{INFINITY, product, nullptr};
  (consider<Block<Shapes>>(best), ...);
  return best;
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* scratch) {
  Matrix left = withAlignedRows(a, m, k, n, scratch);
  Matrix right = withAlignedRows(b, k, n, m, scratch);
  Plan plan = bestPlan<Widest, Wide, WideAndLow, Large, ThreeQuarters, Medium, MediumInLittleMemory, Small, FewRows>(
      {left, right, c, 0, 0, 1});
  plan.launch(plan.product);
  GPU_CHECK(gpuGetLastError());
}
