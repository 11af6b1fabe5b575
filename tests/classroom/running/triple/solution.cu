#include <gpu/gpu.h>

#include "lab.h"

__global__ void solutionKernel(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 3 * in[i];
}

void triple(const float* in, float* out, int n) { solutionKernel<<<n / 256 + 1, 256>>>(in, out, n); }
