#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int tileRows = 64;

// Each block takes tileRows rows. In the tile, one row starts `pitch` floats after the one before.
__global__ void runningSumsKernel(const float* in, float* out, int rows, int columns, int pitch) {
  extern __shared__ float tile[];
  int firstRow = blockIdx.x * tileRows;
  int rowsHere = min(tileRows, rows - firstRow);

  for (int i = threadIdx.x; i < rowsHere * columns; i += blockDim.x) {
    tile[i / columns * pitch + i % columns] = in[firstRow * columns + i];
  }
  __syncthreads();

  // One thread walks along each row.
  int row = threadIdx.x;
  if (row < rowsHere) {
    float sum = 0;
    for (int column = 0; column < columns; ++column) {
      sum += tile[row * pitch + column];
      tile[row * pitch + column] = sum;
    }
  }
  __syncthreads();

  for (int i = threadIdx.x; i < rowsHere * columns; i += blockDim.x) {
    out[firstRow * columns + i] = tile[i / columns * pitch + i % columns];
  }
}

void runningSums(const float* in, float* out, int rows, int columns) {
  // An odd pitch has no factor in common with the 32 banks, so 32 neighbouring rows start in 32 different ones.
  int pitch = columns % 2 == 0 ? columns + 1 : columns;
  size_t tileBytes = tileRows * pitch * sizeof(float);
  runningSumsKernel<<<(rows + tileRows - 1) / tileRows, blockSize, tileBytes>>>(in, out, rows, columns, pitch);
  GPU_CHECK(gpuGetLastError());
}
