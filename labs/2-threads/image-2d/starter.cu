#include <gpu/gpu.h>

#include "lab.h"

// The eye is most sensitive to green, and least to blue.
__device__ unsigned char brightness(const unsigned char* pixel) {
  return (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) / 256;
}

// Each thread makes one pixel of grey.
__global__ void mirrorToGreyKernel(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: which row is this thread's? So far all work on the top one.
  if (column >= width) return;

  // TODO: read the pixel from the other end of the row.
  grey[column] = brightness(&rgb[3 * column]);
}

void mirrorToGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  // TODO: give the block and the grid a second dimension, so that they cover the whole image.
  dim3 block(256);
  dim3 grid((width + block.x - 1) / block.x);
  mirrorToGreyKernel<<<grid, block>>>(rgb, grey, width, height);
  GPU_CHECK(gpuGetLastError());
}
