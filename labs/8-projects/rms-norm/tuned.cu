// The memory is the limit, so a row is read once, in chunks of 16 bytes, and waits in registers until its scale is
// known.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int chunk = 8;            // The halves in 16 bytes.
constexpr int chunksPerThread = 3;  // All of their loads are in flight at once.
constexpr int leastBlockSize = 64, mostBlockSize = 1024;

// A chunk waits as a uint4. If it were halves, nvcc would rearrange them at once, and so wait for each load before it
// starts the next.
__device__ void unpack(uint4 bits, float (&values)[chunk]) {
  gpuHalf halves[chunk];
  memcpy(static_cast<void*>(halves), &bits, sizeof bits);
#pragma unroll
  for (int i = 0; i < chunk; ++i) values[i] = gpuHalfToFloat(halves[i]);
}

__device__ uint4 pack(const gpuHalf (&halves)[chunk]) {
  unsigned words[4];
  memcpy(words, halves, sizeof words);
  return make_uint4(words[0], words[1], words[2], words[3]);
}

// In a row of whole chunks, a chunk that starts inside also ends inside.
template <bool wholeChunks>
__device__ bool isInside(int column, int columns) {
  return wholeChunks || (column >= 0 && column + chunk <= columns);
}

template <bool wholeChunks>
__device__ uint4 loadChunk(const gpuHalf* row, int column, int columns, bool isAligned) {
  if (isAligned && isInside<wholeChunks>(column, columns)) return *reinterpret_cast<const uint4*>(row + column);
  gpuHalf halves[chunk];
#pragma unroll
  for (int i = 0; i < chunk; ++i) {
    halves[i] = column + i >= 0 && column + i < columns ? row[column + i] : gpuFloatToHalf(0);
  }
  return pack(halves);
}

template <bool wholeChunks>
__device__ void storeChunk(gpuHalf* row, int column, int columns, const gpuHalf (&halves)[chunk]) {
  if (isInside<wholeChunks>(column, columns)) {
    *reinterpret_cast<uint4*>(row + column) = pack(halves);
    return;
  }
#pragma unroll
  for (int i = 0; i < chunk; ++i) {
    if (column + i >= 0 && column + i < columns) row[column + i] = halves[i];
  }
}

// The sum over the blockDim.x threads of a row. They are a part of a warp, or whole warps.
__device__ float sumAlongRow(float value) {
  __shared__ float ofWarp[mostBlockSize / gpuMinWarpSize];
  int threads = blockDim.x;
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) {
    float other = gpuShflXor(value, distance);
    if (distance < threads) value += other;
  }
  int warps = threads / gpuWarpSize();
  if (warps <= 1) return value;
  if (gpuLaneId() == 0) ofWarp[threadIdx.y * warps + threadIdx.x / gpuWarpSize()] = value;
  __syncthreads();
  value = gpuLaneId() < warps ? ofWarp[threadIdx.y * warps + gpuLaneId()] : 0;
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) value += gpuShflXor(value, distance);
  return value;
}

// threadIdx.y is the row within the block. Chunks start at multiples of 16 bytes of the whole array, so unless the rows
// are whole chunks, a row's first and last chunks are partly outside it.
template <bool wholeChunks>
__global__ void __launch_bounds__(mostBlockSize, gpuMinBlocks(mostBlockSize, 1))
    rmsNormKernel(const gpuHalf* __restrict__ in, const gpuHalf* __restrict__ weights, gpuHalf* __restrict__ out,
                  int rows, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  int start = min(row, rows - 1) * columns, length = row < rows ? columns : 0;
  int before = wholeChunks ? 0 : start % chunk;
  auto columnOf = [&](int i) { return int(i * blockDim.x + threadIdx.x) * chunk - before; };
  in += start, out += start;

  uint4 own[chunksPerThread] = {};
#pragma unroll
  for (int i = 0; i < chunksPerThread; ++i) {
    if (columnOf(i) < length) own[i] = loadChunk<wholeChunks>(in, columnOf(i), length, true);
  }

  float values[chunk], squares = 0;
#pragma unroll
  for (uint4 bits : own) {
    unpack(bits, values);
#pragma unroll
    for (float value : values) squares += value * value;
  }
  float scale = rsqrtf(sumAlongRow(squares) / columns + rmsEpsilon);

#pragma unroll
  for (int i = 0; i < chunksPerThread; ++i) {
    if (columnOf(i) >= length) break;
    float factors[chunk];
    unpack(own[i], values);
    unpack(loadChunk<wholeChunks>(weights, columnOf(i), length, before == 0), factors);
    gpuHalf results[chunk];
#pragma unroll
    for (int j = 0; j < chunk; ++j) results[j] = gpuFloatToHalf(values[j] * scale * factors[j]);
    storeChunk<wholeChunks>(out, columnOf(i), length, results);
  }
}

void rmsNorm(const gpuHalf* in, const gpuHalf* weights, gpuHalf* out, int rows, int columns) {
  bool wholeChunks = columns % chunk == 0;
  int chunks = wholeChunks ? columns / chunk : columns / chunk + 2;
  int lanes = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&lanes, gpuDevAttrWarpSize, 0));
  int threads = 1;  // A power of two up to a warp, and whole warps from there on.
  while (threads * chunksPerThread < chunks) threads += min(threads, lanes);
  dim3 block(threads, max(1, leastBlockSize / threads));
  auto kernel = wholeChunks ? rmsNormKernel<true> : rmsNormKernel<false>;
  kernel<<<(rows + block.y - 1) / block.y, block>>>(in, weights, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
