// A row that fits in a block's registers is read once and written once, just as a copy would.
#include <gpu/cache.h>
#include <gpu/gpu.h>
#include <math.h>

#include "lab.h"

constexpr int largestBlock = 512;

struct Largest {
  static constexpr float ofNothing = -INFINITY;
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Sum {
  static constexpr float ofNothing = 0;
  __device__ float operator()(float a, float b) const { return a + b; }
};

template <typename Combine>
__device__ float warpReduce(float value) {
  for (int bit = gpuWarpSize() / 2; bit > 0; bit /= 2) value = Combine()(value, gpuShflXor(value, bit));
  return value;
}

// Every thread gets the result over its row, which has either one warp or the whole block. Each Combine has its own
// array, so one barrier is enough.
template <typename Combine>
__device__ float rowReduce(float value) {
  __shared__ float warpResults[largestBlock / gpuMinWarpSize];
  value = warpReduce<Combine>(value);
  int warps = blockDim.x / gpuWarpSize();
  if (warps == 1) return value;

  if (gpuLaneId() == 0) warpResults[threadIdx.x / gpuWarpSize()] = value;
  __syncthreads();
  return warpReduce<Combine>(gpuLaneId() < warps ? warpResults[gpuLaneId()] : Combine::ofNothing);
}

// blockDim.x threads hold each row. Single floats, unlike float4s, suit rows that start anywhere, and are as fast when
// so many are under way at once.
template <int valuesPerThread>
__global__ void __launch_bounds__(largestBlock)
    heldRowKernel(const float* __restrict__ in, float* __restrict__ out, int rows, int columns, int rowsAhead) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  in += size_t(row) * columns;
  out += size_t(row) * columns;

  // Each warp takes one stretch of the row. A thread's addresses then differ by constants, and cost no arithmetic.
  int lanes = gpuWarpSize();
  int first = threadIdx.x / lanes * lanes * valuesPerThread + threadIdx.x % lanes;
  int columnsLeft = columns - first;
  float values[valuesPerThread];
#pragma unroll
  for (int i = 0; i < valuesPerThread; ++i) {
    values[i] = i * lanes < columnsLeft ? (in + first)[i * lanes] : -INFINITY;  // Its exponential is 0.
  }

  // Start a later row on its way to the L2 cache, so that the memory has work to do during the reductions.
  constexpr int floatsPerLine = 32;
  static_assert(valuesPerThread <= floatsPerLine, "a line for each thread must cover the row");
  int lineStart = threadIdx.x * floatsPerLine;
  if (rowsAhead < rows - row && lineStart < columns) gpuPrefetch(&in[size_t(rowsAhead) * columns + lineStart]);

  float largest = -INFINITY;
#pragma unroll
  for (float value : values) largest = fmaxf(largest, value);
  largest = rowReduce<Largest>(largest);

  float sum = 0;
#pragma unroll
  for (float& value : values) {
    value = __expf(value - largest);  // Its error grows only where the result is tiny.
    sum += value;
  }
  float scale = 1 / rowReduce<Sum>(sum);  // One division, and then multiplications.

#pragma unroll
  for (int i = 0; i < valuesPerThread; ++i) {
    if (i * lanes < columnsLeft) (out + first)[i * lanes] = values[i] * scale;
  }
}

// A longer row is read twice. The first pass is an online softmax: it scales the sum down when the largest value grows.
__global__ void __launch_bounds__(largestBlock)
    longRowKernel(const float* __restrict__ in, float* __restrict__ out, int columns) {
  in += size_t(blockIdx.x) * columns;
  out += size_t(blockIdx.x) * columns;

  float ownLargest = -INFINITY, ownSum = 0;
#pragma unroll 8
  for (int column = threadIdx.x; column < columns; column += largestBlock) {
    float value = in[column], larger = fmaxf(ownLargest, value);
    ownSum = ownSum * expf(ownLargest - larger) + expf(value - larger);
    ownLargest = larger;
  }
  float largest = rowReduce<Largest>(ownLargest);
  float scale = 1 / rowReduce<Sum>(ownSum * expf(ownLargest - largest));

#pragma unroll 8
  for (int column = threadIdx.x; column < columns; column += largestBlock) {
    out[column] = expf(in[column] - largest) * scale;
  }
}

static int deviceAttribute(gpuDeviceAttr attribute) {
  int device = 0, value = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&value, attribute, device));
  return value;
}

// Gives each row the fewest warps that hold it.
template <int valuesPerThread>
static void launchHeldRows(const float* in, float* out, int rows, int columns) {
  static const int lanes = deviceAttribute(gpuDevAttrWarpSize), cacheBytes = deviceAttribute(gpuDevAttrL2CacheSize);
  int warpsPerRow = (columns - 1) / (lanes * valuesPerThread) + 1;
  int rowsPerBlock = warpsPerRow == 1 ? 8 : 1;  // Blocks of one warp would end faster than the GPU can start them.
  int rowsAhead = cacheBytes / 16 / (columns * sizeof(float));  // Near enough to be still there when its turn comes.

  dim3 block(warpsPerRow * lanes, rowsPerBlock);
  heldRowKernel<valuesPerThread><<<(rows - 1) / rowsPerBlock + 1, block>>>(in, out, rows, columns, rowsAhead);
}

void softmax(const float* in, float* out, int rows, int columns) {
  if (columns <= gpuMinWarpSize * 4) {
    launchHeldRows<4>(in, out, rows, columns);
  } else if (columns <= largestBlock * 16) {
    launchHeldRows<16>(in, out, rows, columns);
  } else if (columns <= largestBlock * 32) {
    launchHeldRows<32>(in, out, rows, columns);
  } else {
    longRowKernel<<<rows, largestBlock>>>(in, out, columns);
  }
  GPU_CHECK(gpuGetLastError());
}
