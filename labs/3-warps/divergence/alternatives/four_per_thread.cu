#include <gpu/gpu.h>

#include "lab.h"

// Each thread runs all four generators, on four neighbouring elements.
__global__ void advanceKernel(const unsigned* seeds, unsigned* out, int n, int steps) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * generatorCount;
  unsigned states[generatorCount];
  for (int i = 0; i < generatorCount; ++i) states[i] = first + i < n ? seeds[first + i] : 0;
  for (int step = 0; step < steps; ++step) {
    states[0] = stepXorshift(states[0]);
    states[1] = stepMurmur(states[1]);
    states[2] = stepPcg(states[2]);
    states[3] = stepWang(states[3]);
  }
  for (int i = 0; i < generatorCount; ++i) {
    if (first + i < n) out[first + i] = states[i];
  }
}

void advanceGenerators(const unsigned* seeds, unsigned* out, int n, int steps) {
  advanceKernel<<<n / (128 * generatorCount) + 1, 128>>>(seeds, out, n, steps);
  GPU_CHECK(gpuGetLastError());
}
