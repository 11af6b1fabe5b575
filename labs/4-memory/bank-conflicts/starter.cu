#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int tileRows = 64;

// Each block takes tileRows rows. The result is right, and the accesses to global memory coalesce.
// TODO: find the accesses to the tile that conflict, and lay the tile out so that they do not.
__global__ void runningSumsKernel(const float* in, float* out, int rows, int columns) {
  extern __shared__ float tile[];
  int firstRow = blockIdx.x * tileRows;
  int rowsHere = min(tileRows, rows - firstRow);

  for (int i = threadIdx.x; i < rowsHere * columns; i += blockDim.x) {
    tile[i] = in[firstRow * columns + i];
  }
  __syncthreads();

  // One thread walks along each row.
  int row = threadIdx.x;
  if (row < rowsHere) {
    float sum = 0;
    for (int column = 0; column < columns; ++column) {
      sum += tile[row * columns + column];
      tile[row * columns + column] = sum;
    }
  }
  __syncthreads();

  for (int i = threadIdx.x; i < rowsHere * columns; i += blockDim.x) {
    out[firstRow * columns + i] = tile[i];
  }
}

void runningSums(const float* in, float* out, int rows, int columns) {
  size_t tileBytes = tileRows * columns * sizeof(float);
  runningSumsKernel<<<(rows + tileRows - 1) / tileRows, blockSize, tileBytes>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
