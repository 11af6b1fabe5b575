#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 32;

// in is rows x columns; out is columns x rows. Each block transposes one tile.
__global__ void transposeKernel(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[tileSize][tileSize + 1];  // The extra column starts each row in another bank.

  int inRow = blockIdx.y * tileSize + threadIdx.y;
  int inColumn = blockIdx.x * tileSize + threadIdx.x;
  if (inRow < rows && inColumn < columns) tile[threadIdx.y][threadIdx.x] = in[inRow * columns + inColumn];
  __syncthreads();

  // Swap the blocks but not the threads, so that neighbouring lanes still write neighbouring addresses.
  int outRow = blockIdx.x * tileSize + threadIdx.y;
  int outColumn = blockIdx.y * tileSize + threadIdx.x;
  if (outRow < columns && outColumn < rows) out[outRow * rows + outColumn] = tile[threadIdx.x][threadIdx.y];
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 block(tileSize, tileSize);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  transposeKernel<<<grid, block>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
