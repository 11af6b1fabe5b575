#include <gpu/gpu.h>

#include "lab.h"

// Each block walks along one row of rgb, and writes it from the right.
__global__ void mirrorRowKernel(const unsigned char* rgb, unsigned char* grey, int width) {
  int rowStart = blockIdx.y * width;
  for (int column = threadIdx.x; column < width; column += blockDim.x) {
    const unsigned char* pixel = &rgb[3 * (rowStart + column)];
    grey[rowStart + width - 1 - column] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
  }
}

void mirrorToGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  mirrorRowKernel<<<dim3(1, height), 128>>>(rgb, grey, width);
  GPU_CHECK(gpuGetLastError());
}
