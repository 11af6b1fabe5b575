#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int tileSize = 32;
constexpr int halo = 4;  // Also the most steps that one launch can take.
constexpr int coreSize = tileSize - 2 * halo;

// A block loads a tile, which is its core with a halo around it, and stores only the core. One thread has each cell.
__global__ void stepsKernel(const float* from, float* to, int rows, int columns, int steps) {
  __shared__ float tile[tileSize][tileSize];
  int x = threadIdx.x, y = threadIdx.y;
  int row = static_cast<int>(blockIdx.y) * coreSize - halo + y;
  int column = static_cast<int>(blockIdx.x) * coreSize - halo + x;

  // How many cells lie between this one and the nearest edge. Outside the plate it is negative.
  int plateMargin = min(min(row, rows - 1 - row), min(column, columns - 1 - column));
  int tileMargin = min(min(y, tileSize - 1 - y), min(x, tileSize - 1 - x));

  float here = plateMargin >= 0 ? from[row * columns + column] : 0;
  for (int step = 0; step < steps; ++step) {
    tile[y][x] = here;
    __syncthreads();  // The tile is complete.
    if (plateMargin > 0 && tileMargin > 0) {
      here += rate * (tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1] - 4 * here);
    }
    __syncthreads();  // Everyone has read it.
  }
  if (plateMargin >= 0 && tileMargin >= halo) to[row * columns + column] = here;
}

void spreadHeat(const float* initial, float* result, float* scratch, int rows, int columns, int steps) {
  dim3 block(tileSize, tileSize);
  dim3 grid((columns + coreSize - 1) / coreSize, (rows + coreSize - 1) / coreSize);
  const float* from = initial;
  for (int launchesLeft = (steps + halo - 1) / halo; launchesLeft > 0; --launchesLeft) {
    float* to = launchesLeft % 2 == 1 ? result : scratch;  // They take turns, and the last is result.
    stepsKernel<<<grid, block>>>(from, to, rows, columns, std::min(steps, halo));
    GPU_CHECK(gpuGetLastError());
    from = to;
    steps -= halo;
  }
}
