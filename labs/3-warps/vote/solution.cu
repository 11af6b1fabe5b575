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
    int value = column < columns ? in[row * columns + column] : threshold;  // A lane beyond the end votes no.
    bool keeps = value > threshold;

    gpuLaneMask keepers = gpuBallot(keeps);
    if (keeps) kept[row * columns + count + gpuCountLanes(keepers & gpuLanesBelow())] = value;
    count += gpuCountLanes(keepers);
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
