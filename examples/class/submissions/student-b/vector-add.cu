#include <gpu/gpu.h>

#include "lab.h"

__global__ void accumulate(const float* term, float* total) {
  int index = threadIdx.x + 256 * blockIdx.x;
  total[index] += term[index];
}

void vectorAdd(const float* a, const float* b, float* sum, int n) {
  if (n < 1) return;
  size_t size = n * sizeof(float);
  float* term;
  float* total;
  gpuMalloc(&term, size);
  gpuMalloc(&total, size);
  gpuMemcpy(term, a, size, gpuMemcpyHostToDevice);
  gpuMemcpy(total, b, size, gpuMemcpyHostToDevice);
  accumulate<<<(n + 255) / 256, 256>>>(term, total);
  gpuMemcpy(sum, total, size, gpuMemcpyDeviceToHost);
  gpuFree(term);
  gpuFree(total);
}
