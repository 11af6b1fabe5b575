// One launch for each step, straight from global memory.
#include <gpu/gpu.h>

#include "lab.h"

__global__ void stepKernel(const float* from, float* to, int rows, int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  int i = row * columns + column;
  float here = from[i];
  if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1) {
    here += rate * (from[i - columns] + from[i + columns] + from[i - 1] + from[i + 1] - 4 * here);
  }
  to[i] = here;
}

void spreadHeat(const float* initial, float* result, float* scratch, int rows, int columns, int steps) {
  dim3 block(64, 4);
  dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  const float* from = initial;
  for (int stepsLeft = steps; stepsLeft > 0; --stepsLeft) {
    float* to = stepsLeft % 2 == 1 ? result : scratch;
    stepKernel<<<grid, block>>>(from, to, rows, columns);
    GPU_CHECK(gpuGetLastError());
    from = to;
  }
}
