#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__device__ unsigned advance(int generator, unsigned state, int steps) {
  if (generator == 0) {
    for (int step = 0; step < steps; ++step) state = stepXorshift(state);
  } else if (generator == 1) {
    for (int step = 0; step < steps; ++step) state = stepMurmur(state);
  } else if (generator == 2) {
    for (int step = 0; step < steps; ++step) state = stepPcg(state);
  } else {
    for (int step = 0; step < steps; ++step) state = stepWang(state);
  }
  return state;
}

__global__ void advanceKernel(const unsigned* seeds, unsigned* out, int n, int steps) {
  // TODO: this is right, but every warp goes through all four loops. Give the lanes of a warp one generator.
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i < n) out[i] = advance(i % generatorCount, seeds[i], steps);
}

void advanceGenerators(const unsigned* seeds, unsigned* out, int n, int steps) {
  advanceKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(seeds, out, n, steps);
  GPU_CHECK(gpuGetLastError());
}
