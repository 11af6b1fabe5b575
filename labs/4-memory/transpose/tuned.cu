// A transpose only moves bytes, so the aim is to keep the memory system as busy as a plain copy does.
#include <gpu/gpu.h>

#include "lab.h"

// A row of a tile is 256 contiguous bytes on the way in, and a column is 512 on the way out.
constexpr int tileRows = 128, tileColumns = 64;

// Each thread moves several elements, and issues all its loads before it needs the first: more bytes are in flight.
constexpr int blockSize = 512;
constexpr int elementsPerThread = tileRows * tileColumns / blockSize;
using Tile = float[tileRows][tileColumns + 1];  // The extra column starts each row in another bank.

// Neighbouring threads read along a row of the tile, whose corner is in[top][left].
__device__ void loadTile(Tile& tile, const float* __restrict__ in, int rows, int columns, int top, int left) {
  constexpr int rowsAtOnce = blockSize / tileColumns;
  int x = threadIdx.x % tileColumns, y = threadIdx.x / tileColumns;
  const float* own = in + (size_t(top + y) * columns + left + x);
  int rowsLeft = left + x < columns ? rows - top - y : 0;
  float values[elementsPerThread];
#pragma unroll
  for (int i = 0; i < elementsPerThread; ++i, own += size_t(rowsAtOnce) * columns) {
    values[i] = i * rowsAtOnce < rowsLeft ? *own : 0;
  }
#pragma unroll
  for (int i = 0; i < elementsPerThread; ++i) tile[y + i * rowsAtOnce][x] = values[i];
}

// Neighbouring threads go down a column of the tile, which is along a row of `out`.
__device__ void storeTile(const Tile& tile, float* __restrict__ out, int rows, int columns, int top, int left) {
  constexpr int columnsAtOnce = blockSize / tileRows;
  int y = threadIdx.x % tileRows, x = threadIdx.x / tileRows;
  float* own = out + (size_t(left + x) * rows + top + y);
  int columnsLeft = top + y < rows ? columns - left - x : 0;
#pragma unroll
  for (int i = 0; i < elementsPerThread; ++i, own += size_t(columnsAtOnce) * rows) {
    float value = tile[y][x + i * columnsAtOnce];
    if (i * columnsAtOnce < columnsLeft) *own = value;
  }
}

// in is rows x columns; out is columns x rows. Each block transposes one tile.
__global__ void __launch_bounds__(blockSize)
    transposeKernel(const float* __restrict__ in, float* __restrict__ out, int rows, int columns) {
  __shared__ Tile tile;

  // Blocks that run at the same time go down `in` and so along `out`: memory prefers its writes close together.
  int top = blockIdx.x * tileRows, left = blockIdx.y * tileColumns;
  loadTile(tile, in, rows, columns, top, left);
  __syncthreads();
  storeTile(tile, out, rows, columns, top, left);
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 grid((rows + tileRows - 1) / tileRows, (columns + tileColumns - 1) / tileColumns);
  transposeKernel<<<grid, blockSize>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
