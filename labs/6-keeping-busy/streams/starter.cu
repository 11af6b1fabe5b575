#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

// Solves Kepler's equation, which places a planet on its orbit. The kernel needs no change.
__global__ void keplerKernel(float* values, int n, int rounds) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i >= n) return;
  float start = values[i];
  float x = start;
  for (int round = 0; round < rounds; ++round) x = start + sinf(x) / 2;
  values[i] = x;
}

void solvePinned(const float* in, float* out, int n, int rounds, float* buffer) {
  // TODO: cut the array into chunks, and queue each chunk's three steps in one of several streams.
  size_t bytes = n * sizeof(float);
  GPU_CHECK(gpuMemcpy(buffer, in, bytes, gpuMemcpyHostToDevice));
  keplerKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(buffer, n, rounds);
  GPU_CHECK(gpuGetLastError());
  GPU_CHECK(gpuMemcpy(out, buffer, bytes, gpuMemcpyDeviceToHost));
}

void solvePageable(const float* in, float* out, int n, int rounds, float* buffer) {
  // TODO: pin in and out for as long as this call takes.
  solvePinned(in, out, n, rounds, buffer);
}
