#include <gpu/gpu.h>

#include "lab.h"

constexpr int warpsPerBlock = 4;

// Each warp takes one row, and goes along it a value for each lane at a time.
__global__ void keepKernel(const int* in, int* kept, int* counts, int rows, int columns, int threshold) {
  int lane = threadIdx.x;
  int row = blockIdx.x * warpsPerBlock + threadIdx.y;
  if (row >= rows) return;  // A whole warp leaves together, so no vote misses a lane.

  int count = 0;  // Of the values kept so far. Every lane has the same.
  for (int first = 0; first < columns; first += gpuWarpSize()) {
    int column = first + lane;
    // TODO: vote on which lanes have a value to keep. Store only those, with no gaps, and add them to count.
    if (column < columns) kept[row * columns + column] = in[row * columns + column];
  }
  if (lane == 0) counts[row] = count;
}

void keepAbove(const int* in, int* kept, int* counts, int rows, int columns, int threshold) {
  int lanes = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&lanes, gpuDevAttrWarpSize, 0));
  dim3 block(lanes, warpsPerBlock);  // So threadIdx.x is the lane, and threadIdx.y the warp.
  keepKernel<<<(rows + warpsPerBlock - 1) / warpsPerBlock, block>>>(in, kept, counts, rows, columns, threshold);
  GPU_CHECK(gpuGetLastError());
}
