#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 128;
constexpr int batchSize = 16;  // The loads that a thread has under way at once.
constexpr int tileSize = blockSize * batchSize;

__global__ void scaleKernel(const float* in, float* out, int n, float factor) {
  for (int first = blockIdx.x * tileSize + threadIdx.x; first < n; first += gridDim.x * tileSize) {
    // No load depends on another, so all of them start before the first comes back.
    float values[batchSize];
#pragma unroll
    for (int k = 0; k < batchSize; ++k) {
      int i = first + k * blockSize;  // Neighbouring lanes still read neighbouring addresses.
      values[k] = i < n ? in[i] : 0;
    }
#pragma unroll
    for (int k = 0; k < batchSize; ++k) {
      int i = first + k * blockSize;
      if (i < n) out[i] = factor * values[k];
    }
  }
}

void scale(const float* in, float* out, int n, float factor) {
  int device, sms, threadsPerSm;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&sms, gpuDevAttrMultiProcessorCount, device));
  GPU_CHECK(gpuDeviceGetAttribute(&threadsPerSm, gpuDevAttrMaxThreadsPerMultiProcessor, device));

  int blocksPerSm = threadsPerSm / 4 / blockSize;
  scaleKernel<<<sms * blocksPerSm, blockSize>>>(in, out, n, factor);
  GPU_CHECK(gpuGetLastError());
}
