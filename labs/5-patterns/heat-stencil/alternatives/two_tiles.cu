#include <gpu/gpu.h>

#include <utility>

#include "lab.h"

constexpr int coreSize = 16;
constexpr int halo = 2;
constexpr int side = coreSize + 2 * halo;

// The block is smaller than its tile and loops over it. Two tiles take turns, so a step has one barrier.
__global__ void stepsKernel(const float* from, float* to, int rows, int columns, int steps) {
  __shared__ float tiles[2][side * side];
  for (int step = 0; step <= steps; ++step) {
    const float* old = tiles[(step + 1) % 2];
    for (int i = threadIdx.x; i < side * side; i += blockDim.x) {
      int y = i / side, x = i % side;
      int row = blockIdx.y * coreSize + y - halo, column = blockIdx.x * coreSize + x - halo;
      int margin = min(min(y, x), side - 1 - max(y, x));
      if (margin < step || row < 0 || row >= rows || column < 0 || column >= columns) continue;
      float here = step == 0 ? from[row * columns + column] : old[i];
      if (step > 0 && row > 0 && row < rows - 1 && column > 0 && column < columns - 1) {
        here = (1 - 4 * rate) * here + rate * (old[i - side] + old[i + side] + old[i - 1] + old[i + 1]);
      }
      tiles[step % 2][i] = here;
      if (step == steps && margin >= halo) to[row * columns + column] = here;
    }
    __syncthreads();
  }
}

void spreadHeat(const float* initial, float* result, float* scratch, int rows, int columns, int steps) {
  dim3 grid((columns + coreSize - 1) / coreSize, (rows + coreSize - 1) / coreSize);
  float *newer = result, *older = scratch;
  stepsKernel<<<grid, 128>>>(initial, newer, rows, columns, steps % halo);
  for (int launch = 0; launch < steps / halo; ++launch) {
    std::swap(newer, older);
    stepsKernel<<<grid, 128>>>(older, newer, rows, columns, halo);
  }
  if (newer != result) GPU_CHECK(gpuMemcpy(result, newer, rows * columns * sizeof(float), gpuMemcpyDeviceToDevice));
}
