#include <gpu/gpu.h>

#include "lab.h"

// A block is one warp. Each lane takes two neighbouring values, so there are two votes for each step.
__global__ void keepKernel(const int* in, int* kept, int* counts, int columns, int threshold) {
  in += blockIdx.x * columns;
  kept += blockIdx.x * columns;
  int count = 0;
  for (int column = 2 * threadIdx.x; gpuAny(column < columns); column += 2 * blockDim.x) {
    int even = column < columns ? in[column] : threshold;
    int odd = column + 1 < columns ? in[column + 1] : threshold;
    gpuLaneMask evens = gpuBallot(even > threshold), odds = gpuBallot(odd > threshold);
    int place = count + gpuCountLanes(evens & gpuLanesBelow()) + gpuCountLanes(odds & gpuLanesBelow());
    if (even > threshold) kept[place++] = even;
    if (odd > threshold) kept[place++] = odd;
    count = gpuShfl(place, gpuWarpSize() - 1);
  }
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

void keepAbove(const int* in, int* kept, int* counts, int rows, int columns, int threshold) {
  int lanes = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&lanes, gpuDevAttrWarpSize, 0));
  keepKernel<<<rows, lanes>>>(in, kept, counts, columns, threshold);
  GPU_CHECK(gpuGetLastError());
}
