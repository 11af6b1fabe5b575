#include <gpu/gpu.h>

#include "lab.h"

// Where voxel (x, y, z) is in a volume of this width and height.
__device__ int voxelIndex(int x, int y, int z, int width, int height) { return (z * height + y) * width + x; }

// Each thread makes one voxel of out, whose size the last three arguments give.
__global__ void halveKernel(const float* in, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= width || y >= height || z >= depth) return;

  float sum = 0;
  for (int dz = 0; dz < 2; ++dz) {
    for (int dy = 0; dy < 2; ++dy) {
      for (int dx = 0; dx < 2; ++dx) sum += in[voxelIndex(2 * x + dx, 2 * y + dy, 2 * z + dz, 2 * width, 2 * height)];
    }
  }
  out[voxelIndex(x, y, z, width, height)] = sum / 8;
}

int blocksFor(int size, int threads) { return (size + threads - 1) / threads; }

void halveVolume(const float* in, float* out, int width, int height, int depth) {
  dim3 block(32, 4, 2);
  dim3 grid(blocksFor(width, block.x), blocksFor(height, block.y), blocksFor(depth, block.z));
  halveKernel<<<grid, block>>>(in, out, width, height, depth);
  GPU_CHECK(gpuGetLastError());
}
