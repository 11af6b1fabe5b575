#include <gpu/gpu.h>

#include "lab.h"

constexpr int kept = frameCount / 2 + 1;

// Keeps only the smaller half, in order. That fits in the registers of even the largest block.
__global__ void __launch_bounds__(1024) medianKernel(const float* frames, float* median, int pixels) {
  int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= pixels) return;
  float smallest[kept];
#pragma unroll
  for (int i = 0; i < kept; ++i) smallest[i] = INFINITY;
  for (int frame = 0; frame < frameCount; ++frame) {
    float value = frames[frame * pixels + pixel];
#pragma unroll
    for (int i = 0; i < kept; ++i) {
      float larger = fmaxf(smallest[i], value);
      smallest[i] = fminf(smallest[i], value);
      value = larger;
    }
  }
  median[pixel] = smallest[kept - 1];
}

void medianOfFrames(const float* frames, float* median, int pixels) {
  medianKernel<<<(pixels + 1023) / 1024, 1024>>>(frames, median, pixels);
}
