// A transpose only moves bytes, so the aim is to keep the memory system as busy as a plain copy does.
#include <gpu/cache.h>
#include <gpu/gpu.h>

#include "lab.h"

// A 64-float row of a tile is 256 contiguous bytes, on the way in and on the way out.
constexpr int tileSize = 64;

// Each thread moves several elements, and issues all its loads before it needs the first: more bytes are in flight.
constexpr int blockRows = 8;
constexpr int blockSize = tileSize * blockRows;
constexpr int elementsPerThread = tileSize / blockRows;

// Starts the tile of a block that runs a little later on its way to the L2 cache, a line of 32 floats for each thread.
__device__ void prefetchLaterTile(const float* in, int rows, int columns) {
  constexpr int blocksAhead = 128, floatsPerLine = 32;
  if (threadIdx.y >= tileSize / floatsPerLine) return;
  unsigned later = blockIdx.y * gridDim.x + blockIdx.x + blocksAhead;
  int row = later % gridDim.x * tileSize + threadIdx.x;
  int column = later / gridDim.x * tileSize + threadIdx.y * floatsPerLine;
  if (row < rows && column < columns) gpuPrefetch(&in[size_t(row) * columns + column]);
}

// in is rows x columns; out is columns x rows. Each block transposes one tile.
__global__ void __launch_bounds__(blockSize)
    transposeKernel(const float* __restrict__ in, float* __restrict__ out, int rows, int columns) {
  __shared__ float tile[tileSize][tileSize + 1];  // The extra column starts each row in another bank.

  // Blocks that run at the same time go down `in` and so along `out`: memory prefers its writes close together.
  int firstRow = blockIdx.x * tileSize;
  int firstColumn = blockIdx.y * tileSize;
  int x = threadIdx.x;

  float values[elementsPerThread];
#pragma unroll
  for (int i = 0; i < elementsPerThread; ++i) {
    int row = firstRow + threadIdx.y + i * blockRows;
    values[i] = row < rows && firstColumn + x < columns ? in[size_t(row) * columns + firstColumn + x] : 0;
  }
  prefetchLaterTile(in, rows, columns);
#pragma unroll
  for (int i = 0; i < elementsPerThread; ++i) tile[threadIdx.y + i * blockRows][x] = values[i];
  __syncthreads();

#pragma unroll
  for (int i = 0; i < elementsPerThread; ++i) {
    int y = threadIdx.y + i * blockRows;
    int outRow = firstColumn + y;
    if (outRow < columns && firstRow + x < rows) out[size_t(outRow) * rows + firstRow + x] = tile[x][y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 block(tileSize, blockRows);
  dim3 grid((rows + tileSize - 1) / tileSize, (columns + tileSize - 1) / tileSize);
  transposeKernel<<<grid, block>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
