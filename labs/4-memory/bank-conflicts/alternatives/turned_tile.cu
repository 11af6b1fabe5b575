#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileRows = 48;

// The tile holds the rows as columns, and its size is fixed.
__global__ void runningSumsKernel(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[maxColumns][tileRows + 1];
  int firstRow = blockIdx.x * tileRows;
  int rowsHere = min(tileRows, rows - firstRow);
  int thread = threadIdx.x;

  for (int row = 0; row < rowsHere && thread < columns; ++row) {
    tile[thread][row] = in[(firstRow + row) * columns + thread];
  }
  __syncthreads();
  for (int column = 1; column < columns && thread < rowsHere; ++column)
    tile[column][thread] += tile[column - 1][thread];
  __syncthreads();
  for (int row = 0; row < rowsHere && thread < columns; ++row) {
    out[(firstRow + row) * columns + thread] = tile[thread][row];
  }
}

void runningSums(const float* in, float* out, int rows, int columns) {
  runningSumsKernel<<<(rows + tileRows - 1) / tileRows, maxColumns>>>(in, out, rows, columns);
}
