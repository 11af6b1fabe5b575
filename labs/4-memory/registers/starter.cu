#include <gpu/gpu.h>

#include "lab.h"

// TODO, second: how many registers does this leave each thread, and how many does it need?
constexpr int blockSize = 1024;

// frames is frameCount x pixels. Each thread takes one pixel.
__global__ void __launch_bounds__(blockSize) medianKernel(const float* frames, float* median, int pixels) {
  int pixel = blockIdx.x * blockSize + threadIdx.x;
  if (pixel >= pixels) return;

  // Insertion sort. It is correct, but `place` depends on the data, so the array cannot be in registers.
  // TODO, first: find the median in a way that lets the compiler know every index.
  float values[frameCount];
  for (int frame = 0; frame < frameCount; ++frame) {
    float value = frames[frame * pixels + pixel];
    int place = frame;
    for (; place > 0 && values[place - 1] > value; --place) values[place] = values[place - 1];
    values[place] = value;
  }
  median[pixel] = values[frameCount / 2];
}

void medianOfFrames(const float* frames, float* median, int pixels) {
  medianKernel<<<(pixels + blockSize - 1) / blockSize, blockSize>>>(frames, median, pixels);
  GPU_CHECK(gpuGetLastError());
}
