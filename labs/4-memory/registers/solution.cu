#include <gpu/gpu.h>

#include "lab.h"

// With so few threads in a block, each may have as many registers as it needs.
constexpr int blockSize = 128;

// frames is frameCount x pixels. Each thread takes one pixel.
__global__ void __launch_bounds__(blockSize) medianKernel(const float* frames, float* median, int pixels) {
  int pixel = blockIdx.x * blockSize + threadIdx.x;
  if (pixel >= pixels) return;

  float values[frameCount];
#pragma unroll
  for (int frame = 0; frame < frameCount; ++frame) values[frame] = frames[frame * pixels + pixel];

  // Bubble sort. Each pass brings one more of the largest values to its place, so half of the passes are enough.
  // No index depends on `pass`, so only the inner loop has to be unrolled.
  for (int pass = 0; pass <= frameCount / 2; ++pass) {
#pragma unroll
    for (int i = 0; i + 1 < frameCount; ++i) {
      float smaller = fminf(values[i], values[i + 1]);
      values[i + 1] = fmaxf(values[i], values[i + 1]);
      values[i] = smaller;
    }
  }
  median[pixel] = values[frameCount / 2];
}

void medianOfFrames(const float* frames, float* median, int pixels) {
  medianKernel<<<(pixels + blockSize - 1) / blockSize, blockSize>>>(frames, median, pixels);
  GPU_CHECK(gpuGetLastError());
}
