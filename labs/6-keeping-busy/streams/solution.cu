#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int streamCount = 4;
constexpr int chunkCount = 16;

// Solves Kepler's equation, which places a planet on its orbit.
__global__ void keplerKernel(float* values, int n, int rounds) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i >= n) return;
  float start = values[i];
  float x = start;
  for (int round = 0; round < rounds; ++round) x = start + sinf(x) / 2;
  values[i] = x;
}

void solvePinned(const float* in, float* out, int n, int rounds, float* buffer) {
  gpuStream_t streams[streamCount];
  for (gpuStream_t& stream : streams) GPU_CHECK(gpuStreamCreate(&stream));

  // A stream keeps one chunk's steps in order. Other chunks, in other streams, are free to run beside it.
  int chunkSize = (n + chunkCount - 1) / chunkCount;
  for (int chunk = 0; chunk * chunkSize < n; ++chunk) {
    gpuStream_t stream = streams[chunk % streamCount];
    int first = chunk * chunkSize;
    int count = std::min(chunkSize, n - first);
    size_t bytes = count * sizeof(float);
    GPU_CHECK(gpuMemcpyAsync(buffer + first, in + first, bytes, gpuMemcpyHostToDevice, stream));
    keplerKernel<<<(count + blockSize - 1) / blockSize, blockSize, 0, stream>>>(buffer + first, count, rounds);
    GPU_CHECK(gpuGetLastError());
    GPU_CHECK(gpuMemcpyAsync(out + first, buffer + first, bytes, gpuMemcpyDeviceToHost, stream));
  }

  // So far the work has only been queued.
  for (gpuStream_t stream : streams) {
    GPU_CHECK(gpuStreamSynchronize(stream));
    GPU_CHECK(gpuStreamDestroy(stream));
  }
}

void solvePageable(const float* in, float* out, int n, int rounds, float* buffer) {
  float* inPages = const_cast<float*>(in);  // Pinning does not change the contents.
  GPU_CHECK(gpuHostRegister(inPages, n * sizeof(float), gpuHostRegisterDefault));
  GPU_CHECK(gpuHostRegister(out, n * sizeof(float), gpuHostRegisterDefault));
  solvePinned(in, out, n, rounds, buffer);
  GPU_CHECK(gpuHostUnregister(inPages));
  GPU_CHECK(gpuHostUnregister(out));
}
