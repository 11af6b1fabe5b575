// A row that fits in a block's registers is read once and written once, just as a copy would.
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

// Every thread gets the result over the whole block. Each Combine has its own array, so one barrier is enough.
template <typename Combine>
__device__ float blockReduce(float value) {
  __shared__ float warpResults[largestBlock / gpuMinWarpSize];
  value = warpReduce<Combine>(value);
  if (gpuLaneId() == 0) warpResults[threadIdx.x / gpuWarpSize()] = value;
  __syncthreads();
  int warps = blockDim.x / gpuWarpSize();
  return warpReduce<Combine>(gpuLaneId() < warps ? warpResults[gpuLaneId()] : Combine::ofNothing);
}

// Each block does one row, of at most blockDim.x * valuesPerThread columns. Single floats, unlike float4s, suit rows
// that start anywhere, and are as fast when so many are under way at once.
template <int valuesPerThread>
__global__ void __launch_bounds__(largestBlock)
    heldRowKernel(const float* __restrict__ in, float* __restrict__ out, int columns) {
  in += size_t(blockIdx.x) * columns;
  out += size_t(blockIdx.x) * columns;

  float values[valuesPerThread];
#pragma unroll
  for (int i = 0; i < valuesPerThread; ++i) {
    int column = i * blockDim.x + threadIdx.x;
    values[i] = column < columns ? in[column] : -INFINITY;  // Its exponential is 0.
  }

  float largest = -INFINITY;
#pragma unroll
  for (float value : values) largest = fmaxf(largest, value);
  largest = blockReduce<Largest>(largest);

  float sum = 0;
#pragma unroll
  for (float& value : values) {
    value = expf(value - largest);
    sum += value;
  }
  float scale = 1 / blockReduce<Sum>(sum);  // One division, and then multiplications.

#pragma unroll
  for (int i = 0; i < valuesPerThread; ++i) {
    int column = i * blockDim.x + threadIdx.x;
    if (column < columns) out[column] = values[i] * scale;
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
  float largest = blockReduce<Largest>(ownLargest);
  float scale = 1 / blockReduce<Sum>(ownSum * expf(ownLargest - largest));

#pragma unroll 8
  for (int column = threadIdx.x; column < columns; column += largestBlock) {
    out[column] = expf(in[column] - largest) * scale;
  }
}

// Launches the fewest whole warps that hold a row, unless a block cannot.
template <int valuesPerThread>
static bool launchHeldRows(const float* in, float* out, int rows, int columns) {
  if (columns > largestBlock * valuesPerThread) return false;
  constexpr int valuesPerWarp = gpuMaxWarpSize * valuesPerThread;
  int blockSize = (columns + valuesPerWarp - 1) / valuesPerWarp * gpuMaxWarpSize;
  heldRowKernel<valuesPerThread><<<rows, blockSize>>>(in, out, columns);
  return true;
}

void softmax(const float* in, float* out, int rows, int columns) {
  if (!launchHeldRows<8>(in, out, rows, columns) && !launchHeldRows<32>(in, out, rows, columns)) {
    longRowKernel<<<rows, largestBlock>>>(in, out, columns);
  }
  GPU_CHECK(gpuGetLastError());
}
