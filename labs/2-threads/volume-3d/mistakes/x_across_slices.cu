#include <gpu/gpu.h>

#include "lab.h"

// Takes the launch's x, y and z in the order of out[slice][row][column].
__global__ void halveKernel(const float* in, float* out, int width, int height, int depth) {
  int slice = threadIdx.x, row = blockIdx.y, column = blockIdx.z;
  float sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    int inRow = (2 * slice + corner / 4) * 2 * height + 2 * row + corner / 2 % 2;
    sum += in[inRow * 2 * width + 2 * column + corner % 2];
  }
  out[(slice * height + row) * width + column] = sum / 8;
}

void halveVolume(const float* in, float* out, int width, int height, int depth) {
  halveKernel<<<dim3(1, height, width), depth>>>(in, out, width, height, depth);
}
