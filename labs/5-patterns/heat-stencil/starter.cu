#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 32;

// from and to are rows x columns.
__global__ void stepsKernel(const float* from, float* to, int rows, int columns, int steps) {
  // TODO, first: take one step, straight from global memory. Cells on the plate's edge are only copied.
  // TODO, second: load a tile with a halo into shared memory, take `steps` steps there, and store the tile's core.
}

void spreadHeat(const float* initial, float* result, float* scratch, int rows, int columns, int steps) {
  dim3 block(tileSize, tileSize);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  // TODO: launch as often as it takes. Each launch reads what the one before wrote, and the last must write result.
  stepsKernel<<<grid, block>>>(initial, result, rows, columns, 1);
  GPU_CHECK(gpuGetLastError());
}
