#include <gpu/gpu.h>

#include "lab.h"

// A 2-D launch covers one slice, and each thread walks down through the others.
__global__ void halveColumnKernel(const float* in, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int inRow = 2 * width, inSlice = inRow * 2 * height;
  for (int z = 0; z < depth; ++z) {
    const float* cube = in + 2 * (z * inSlice + y * inRow + x);
    float mean = 0;
    for (int corner = 0; corner < 8; ++corner) {
      mean += 0.125f * cube[corner % 2 * inSlice + corner / 2 % 2 * inRow + corner / 4];
    }
    out[(z * height + y) * width + x] = mean;
  }
}

void halveVolume(const float* in, float* out, int width, int height, int depth) {
  halveColumnKernel<<<dim3((width + 7) / 8, (height + 7) / 8), dim3(8, 8)>>>(in, out, width, height, depth);
  GPU_CHECK(gpuGetLastError());
}
