#include <gpu/gpu.h>

#include <utility>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int stepsPerGraph = 50;  // Even, so that each launch leaves the ring where the next one reads it.

// One step of the cellular automaton known as rule 30.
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

// Nothing runs here: the launches are only recorded, with their arguments.
gpuGraphExec_t captureSteps(unsigned char* current, unsigned char* next, int n, gpuStream_t stream) {
  gpuGraph_t graph;
  GPU_CHECK(gpuStreamBeginCapture(stream, gpuStreamCaptureModeGlobal));
  queueSteps(current, next, n, stepsPerGraph, stream);
  GPU_CHECK(gpuStreamEndCapture(stream, &graph));

  gpuGraphExec_t executable;
  GPU_CHECK(gpuGraphInstantiate(&executable, graph, 0));
  GPU_CHECK(gpuGraphDestroy(graph));
  return executable;
}

void evolve(const unsigned char* start, unsigned char* end, unsigned char* spare, int n, int steps) {
  gpuStream_t stream;
  GPU_CHECK(gpuStreamCreate(&stream));

  // Start in whichever array makes the last step write to `end`.
  unsigned char* current = steps % 2 == 0 ? end : spare;
  unsigned char* next = steps % 2 == 0 ? spare : end;
  GPU_CHECK(gpuMemcpyAsync(current, start, n, gpuMemcpyDeviceToDevice, stream));

  gpuGraphExec_t batch = captureSteps(current, next, n, stream);
  for (int launch = 0; launch < steps / stepsPerGraph; ++launch) GPU_CHECK(gpuGraphLaunch(batch, stream));
  queueSteps(current, next, n, steps % stepsPerGraph, stream);

  GPU_CHECK(gpuStreamSynchronize(stream));
  GPU_CHECK(gpuGraphExecDestroy(batch));
  GPU_CHECK(gpuStreamDestroy(stream));
}
