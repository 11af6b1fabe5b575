#include <gpu/gpu.h>

#include <utility>

#include "lab.h"

constexpr int blockSize = 256;

// One step of the cellular automaton known as rule 30. The kernel needs no change.
__global__ void stepKernel(const unsigned char* current, unsigned char* next, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i < n) next[i] = current[(i + n - 1) % n] ^ (current[i] | current[(i + 1) % n]);
}

// The two arrays take turns, so after an odd number of steps the ring is in `next`.
void queueSteps(unsigned char* current, unsigned char* next, int n, int steps, gpuStream_t stream) {
  for (int step = 0; step < steps; ++step) {
    stepKernel<<<(n + blockSize - 1) / blockSize, blockSize, 0, stream>>>(current, next, n);
    std::swap(current, next);
  }
  GPU_CHECK(gpuGetLastError());
}

void evolve(const unsigned char* start, unsigned char* end, unsigned char* spare, int n, int steps) {
  gpuStream_t stream;
  GPU_CHECK(gpuStreamCreate(&stream));

  // Start in whichever array makes the last step write to `end`.
  unsigned char* current = steps % 2 == 0 ? end : spare;
  unsigned char* next = steps % 2 == 0 ? spare : end;
  GPU_CHECK(gpuMemcpyAsync(current, start, n, gpuMemcpyDeviceToDevice, stream));

  // TODO: capture a few dozen steps in a graph, and launch that as often as it fits into `steps`.
  // TODO: queue the steps that are left over, and destroy what you created.
  queueSteps(current, next, n, steps, stream);

  GPU_CHECK(gpuStreamSynchronize(stream));
  GPU_CHECK(gpuStreamDestroy(stream));
}
