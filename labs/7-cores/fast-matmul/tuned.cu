// An SM issues one instruction a cycle in each of its quarters, so the aim is that nearly all of them are
// multiply-adds, and that none has to wait.
#include <gpu/gpu.h>

#include "lab.h"

// Floats move in quads, as float4, which takes a quarter of the instructions.
constexpr int quad = 4;

// A block makes a tile of c, in rounds that each go tileDepth along a's rows and down b's columns.
struct LargeTiling {
  static constexpr int tileRows = 128, tileColumns = 128, tileDepth = 8;
  static constexpr int threadRows = 16, threadColumns = 8;  // 128 multiply-adds for 6 loads.
};

// For matrices that have too few large tiles for all the SMs.
struct SmallTiling {
  static constexpr int tileRows = 128, tileColumns = 64, tileDepth = 16;
  static constexpr int threadRows = 8, threadColumns = 8;
};

template <typename T>
constexpr int threadsDown = T::tileRows / T::threadRows;
template <typename T>
constexpr int threadsAcross = T::tileColumns / T::threadColumns;
template <typename T>
constexpr int blockSize = threadsDown<T>* threadsAcross<T>;

template <typename T>
struct alignas(float4) Tiles {
  // Transposed, so that a thread reads its rows in quads too. The extra quad spreads the transposing over the banks.
  float a[T::tileDepth][T::tileRows + quad];
  float b[T::tileDepth][T::tileColumns];
};

struct Matrix {
  const float* __restrict__ values;
  int rows, columns;

  // With zeros for what lies outside.
  __device__ float4 quadAt(int row, int column) const {
    auto at = [&](int i) { return row < rows && column + i < columns ? values[row * columns + column + i] : 0; };
    return make_float4(at(0), at(1), at(2), at(3));
  }
};

// Carries a thread's share of a tile from global to shared memory. It waits in registers in between, so that the thread
// can compute while the loads are under way.
template <int height, int width, int threads>
class Carrier {
  static constexpr int quadsAcross = width / quad, rowsAtOnce = threads / quadsAcross, count = height / rowsAtOnce;
  static_assert(threads % quadsAcross == 0 && height % rowsAtOnce == 0, "every thread must get the same share");

 public:
  // (top, left) is the first tile's place. Rows of a and columns of b beyond the edge only feed sums that are never
  // stored, so any values will do for them: pointing back inside, once, saves all bounds checks later.
  __device__ Carrier(Matrix matrix, int top, int left) : matrix_(matrix) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      next_[i] = matrix.values + min(top + row(i), matrix.rows - 1) * matrix.columns +
                 max(0, min(left + column(), matrix.columns - quad));
    }
  }

  // For aligned rows, and a tile whose whole depth is inside. The tile after it starts `step` floats further on.
  __device__ void loadNext(int step) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      quads_[i] = *reinterpret_cast<const float4*>(next_[i]);
      next_[i] += step;
    }
  }

  __device__ void loadWithChecks(int top, int left) {
#pragma unroll
    for (int i = 0; i < count; ++i) quads_[i] = matrix_.quadAt(top + row(i), left + column());
  }

  __device__ void store(float (&tile)[height][width]) const {
#pragma unroll
    for (int i = 0; i < count; ++i) *reinterpret_cast<float4*>(&tile[row(i)][column()]) = quads_[i];
  }

  __device__ void storeTransposed(float (&tile)[width][height + quad]) const {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      tile[column()][row(i)] = quads_[i].x;
      tile[column() + 1][row(i)] = quads_[i].y;
      tile[column() + 2][row(i)] = quads_[i].z;
      tile[column() + 3][row(i)] = quads_[i].w;
    }
  }

 private:
  __device__ static int row(int i) { return threadIdx.x / quadsAcross + i * rowsAtOnce; }
  __device__ static int column() { return threadIdx.x % quadsAcross * quad; }

  Matrix matrix_;
  const float* next_[count];
  float4 quads_[count];
};

// Where a thread's i-th row (or column) lies in the tile. The threads take a quad each in turn, so that the lanes of a
// warp read neighbouring quads, with no bank conflict.
__device__ int placeInTile(int i, int thread, int threads) { return (i / quad * threads + thread) * quad + i % quad; }

template <int count>
__device__ void readQuads(float (&values)[count], const float* line, int thread, int threads) {
#pragma unroll
  for (int i = 0; i < count; i += quad) {
    float4 four = *reinterpret_cast<const float4*>(&line[placeInTile(i, thread, threads)]);
    values[i] = four.x, values[i + 1] = four.y, values[i + 2] = four.z, values[i + 3] = four.w;
  }
}

// A thread's values of a and b for one k.
template <typename T>
struct Factors {
  float a[T::threadRows], b[T::threadColumns];

  __device__ void read(const Tiles<T>& tiles, int k, int x, int y) {
    readQuads(a, tiles.a[k], y, threadsDown<T>);
    readQuads(b, tiles.b[k], x, threadsAcross<T>);
  }

  // In a zigzag, so that each multiply-add shares a factor with the one before. The core keeps that one at hand, and
  // the registers could not deliver all three operands in a cycle.
  __device__ void addProductsTo(float (&sums)[T::threadRows][T::threadColumns]) const {
#pragma unroll
    for (int i = 0; i < T::threadRows; ++i) {
#pragma unroll
      for (int step = 0; step < T::threadColumns; ++step) {
        int j = i % 2 == 0 ? step : T::threadColumns - 1 - step;
        sums[i][j] += a[i] * b[j];
      }
    }
  }
};

// `aligned` says that every row of a and b starts at a whole quad. Two blocks in an SM fill each other's pauses.
template <typename T, bool aligned>
__global__ void __launch_bounds__(blockSize<T>, gpuMinBlocks(blockSize<T>, 2))
    multiplyKernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int rows,
                   int columns, int depth) {
  // Two sets: one is filled while the other is read, which takes one barrier a round instead of two.
  __shared__ Tiles<T> tiles[2];
  int top = blockIdx.y * T::tileRows, left = blockIdx.x * T::tileColumns;

  // Four neighbouring lanes go down and share their quad of b. Shared memory serves that pattern the fastest.
  constexpr int lanesDown = 4;
  int x = threadIdx.x / lanesDown % threadsAcross<T>;
  int y = threadIdx.x / lanesDown / threadsAcross<T> * lanesDown + threadIdx.x % lanesDown;

  Carrier<T::tileRows, T::tileDepth, blockSize<T>> fromA({a, rows, depth}, top, 0);
  Carrier<T::tileDepth, T::tileColumns, blockSize<T>> fromB({b, depth, columns}, 0, left);
  auto loadWithChecks = [&](int start) {
    fromA.loadWithChecks(top, start);
    fromB.loadWithChecks(start, left);
  };
  auto load = [&](int start) {
    if (!aligned) return loadWithChecks(start);
    fromA.loadNext(T::tileDepth);
    fromB.loadNext(T::tileDepth * columns);
  };
  auto store = [&](Tiles<T>& to) {
    fromA.storeTransposed(to.a);
    fromB.store(to.b);
  };

  // The order of the rounds is free. Only the last can be partly outside, so it goes first, and the loop has no edge.
  int lastStart = (depth - 1) / T::tileDepth * T::tileDepth;
  loadWithChecks(lastStart);
  store(tiles[0]);
  if (lastStart > 0) load(0);
  __syncthreads();

  // Two sets of factors as well: those for the next k are read while these are multiplied.
  float sums[T::threadRows][T::threadColumns] = {};
  Factors<T> even, odd;
  even.read(tiles[0], 0, x, y);
  int current = 0;
  for (int start = 0; start <= lastStart; start += T::tileDepth) {
    // Left as a loop: unrolled, it takes more registers and more of the instruction cache, and runs slower.
#pragma unroll 1
    for (int k = 0; k < T::tileDepth - 2; k += 2) {
      odd.read(tiles[current], k + 1, x, y);
      even.addProductsTo(sums);
      even.read(tiles[current], k + 2, x, y);
      odd.addProductsTo(sums);
    }
    odd.read(tiles[current], T::tileDepth - 1, x, y);
    even.addProductsTo(sums);

    // The tiles from `start` have had a whole round to arrive. Send for those after them.
    current ^= 1;
    store(tiles[current]);
    if (start + T::tileDepth < lastStart) load(start + T::tileDepth);
    __syncthreads();
    even.read(tiles[current], 0, x, y);
    odd.addProductsTo(sums);  // Kept back until now, to cover that read.
  }

  // Float by float: a float4 would tie four sums to neighbouring registers, and those collide with b's in the loop.
#pragma unroll
  for (int i = 0; i < T::threadRows; ++i) {
#pragma unroll
    for (int j = 0; j < T::threadColumns; ++j) {
      int row = top + placeInTile(i, y, threadsDown<T>), column = left + placeInTile(j, x, threadsAcross<T>);
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}

template <typename T>
static dim3 gridFor(int rows, int columns) {
  return dim3((columns + T::tileColumns - 1) / T::tileColumns, (rows + T::tileRows - 1) / T::tileRows);
}

template <typename T, bool aligned>
static void launch(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 grid = gridFor<T>(rows, columns), block(blockSize<T>);
  multiplyKernel<T, aligned><<<grid, block>>>(a, b, c, rows, columns, depth);
  GPU_CHECK(gpuGetLastError());
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  if (columns % quad != 0 || depth % quad != 0) return launch<SmallTiling, false>(a, b, c, rows, columns, depth);

  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  dim3 largeGrid = gridFor<LargeTiling>(rows, columns);
  int largeTiles = largeGrid.x * largeGrid.y;
  if (largeTiles >= multiprocessors) return launch<LargeTiling, true>(a, b, c, rows, columns, depth);
  launch<SmallTiling, true>(a, b, c, rows, columns, depth);
}
