#include <gpu/gpu.h>

#include <algorithm>

#include "lab.h"

constexpr int chunkSize = 1 << 15;

__global__ void solveKernel(float* values, int n, int rounds) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float x = values[i];
    for (int round = 0; round < rounds; ++round) x = fmaf(0.5f, sinf(x), values[i]);
    values[i] = x;
  }
}

// One stream uploads, one computes and one downloads. An event hands each chunk on.
void solvePinned(const float* in, float* out, int n, int rounds, float* buffer) {
  gpuStream_t upload, compute, download;
  for (gpuStream_t* stream : {&upload, &compute, &download}) {
    GPU_CHECK(gpuStreamCreateWithFlags(stream, gpuStreamNonBlocking));
  }
  gpuEvent_t done;
  GPU_CHECK(gpuEventCreate(&done));
  auto handOn = [&](gpuStream_t from, gpuStream_t to) {
    GPU_CHECK(gpuEventRecord(done, from));
    GPU_CHECK(gpuStreamWaitEvent(to, done));
  };
  for (int first = 0; first < n; first += chunkSize) {
    int count = std::min(chunkSize, n - first);
    GPU_CHECK(gpuMemcpyAsync(buffer + first, in + first, count * sizeof(float), gpuMemcpyDefault, upload));
    handOn(upload, compute);
    solveKernel<<<64, 128, 0, compute>>>(buffer + first, count, rounds);
    handOn(compute, download);
    GPU_CHECK(gpuMemcpyAsync(out + first, buffer + first, count * sizeof(float), gpuMemcpyDefault, download));
  }
  GPU_CHECK(gpuDeviceSynchronize());
  GPU_CHECK(gpuEventDestroy(done));
  for (gpuStream_t stream : {upload, compute, download}) GPU_CHECK(gpuStreamDestroy(stream));
}

// Goes through a pinned copy.
void solvePageable(const float* in, float* out, int n, int rounds, float* buffer) {
  float* staged;
  GPU_CHECK(gpuMallocHost(&staged, n * sizeof(float)));
  std::copy_n(in, n, staged);
  solvePinned(staged, staged, n, rounds, buffer);
  std::copy_n(staged, n, out);
  GPU_CHECK(gpuFreeHost(staged));
}
