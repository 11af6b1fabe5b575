#include <gpu/gpu.h>

#include "lab.h"

// The eye is most sensitive to green, and least to blue.
__device__ unsigned char brightness(const unsigned char* pixel) {
  return (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) / 256;
}

// Each thread makes one pixel of grey.
__global__ void mirrorToGreyKernel(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  int source = row * width + (width - 1 - column);
  grey[row * width + column] = brightness(&rgb[3 * source]);
}

void mirrorToGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  mirrorToGreyKernel<<<grid, block>>>(rgb, grey, width, height);
  GPU_CHECK(gpuGetLastError());
}
