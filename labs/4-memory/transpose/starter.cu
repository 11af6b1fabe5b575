#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 32;

// in is rows x columns; out is columns x rows. Each block transposes one tile.
__global__ void transposeKernel(const float* in, float* out, int rows, int columns) {
  // TODO: read a tile of `in` into shared memory, row by row.
  // TODO: wait until the whole tile is there.
  // TODO: write it to its place in `out`, also row by row.
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 block(tileSize, tileSize);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  transposeKernel<<<grid, block>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
