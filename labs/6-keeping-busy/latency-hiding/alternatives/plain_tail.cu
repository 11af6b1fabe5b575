#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;
constexpr int batchSize = 16;

__global__ void scaleKernel(const float* in, float* out, int n, float factor) {
  int threads = gridDim.x * blockSize;
  int i = blockIdx.x * blockSize + threadIdx.x;
  for (; i + (batchSize - 1) * threads < n; i += batchSize * threads) {
    float values[batchSize];
#pragma unroll
    for (int k = 0; k < batchSize; ++k) values[k] = in[i + k * threads];
#pragma unroll
    for (int k = 0; k < batchSize; ++k) out[i + k * threads] = factor * values[k];
  }
  for (; i < n; i += threads) out[i] = factor * in[i];
}

void scale(const float* in, float* out, int n, float factor) {
  int sms, threadsPerSm;
  GPU_CHECK(gpuDeviceGetAttribute(&sms, gpuDevAttrMultiProcessorCount, 0));
  GPU_CHECK(gpuDeviceGetAttribute(&threadsPerSm, gpuDevAttrMaxThreadsPerMultiProcessor, 0));
  scaleKernel<<<sms * threadsPerSm / 4 / blockSize, blockSize>>>(in, out, n, factor);
  GPU_CHECK(gpuGetLastError());
}
