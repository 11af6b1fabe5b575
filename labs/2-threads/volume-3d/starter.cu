#include <gpu/gpu.h>

#include "lab.h"

// Where voxel (x, y, z) is in a volume of this width and height.
__device__ int voxelIndex(int x, int y, int z, int width, int height) {
  return x;  // TODO: add the voxels of the rows and the slices that come before it.
}

// Each thread makes one voxel of out, whose size the last three arguments give.
__global__ void halveKernel(const float* in, float* out, int width, int height, int depth) {
  // TODO: find this thread's x, y and z, and return if they are outside out.
  // TODO: add up the eight voxels of in that start at (2 * x, 2 * y, 2 * z), and store their mean.
}

int blocksFor(int size, int threads) { return (size + threads - 1) / threads; }

void halveVolume(const float* in, float* out, int width, int height, int depth) {
  // TODO: choose a block of three dimensions, and a grid that covers out.
  dim3 block(32);
  dim3 grid(blocksFor(width, block.x));
  halveKernel<<<grid, block>>>(in, out, width, height, depth);
  GPU_CHECK(gpuGetLastError());
}
