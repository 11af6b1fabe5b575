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

// A block keeps its elements, but deals them out anew: the first quarter of its threads takes those of generator 0.
__global__ void advanceKernel(const unsigned* seeds, unsigned* out, int n, int steps) {
  constexpr int threadsPerGenerator = blockSize / generatorCount;
  static_assert(threadsPerGenerator % gpuMaxWarpSize == 0, "no warp may have threads of two generators");

  int generator = threadIdx.x / threadsPerGenerator;
  int place = threadIdx.x % threadsPerGenerator;
  int i = blockIdx.x * blockSize + place * generatorCount + generator;
  if (i < n) out[i] = advance(generator, seeds[i], steps);
}

void advanceGenerators(const unsigned* seeds, unsigned* out, int n, int steps) {
  advanceKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(seeds, out, n, steps);
  GPU_CHECK(gpuGetLastError());
}
