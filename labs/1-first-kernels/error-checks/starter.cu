#include <gpu/gpu.h>

#include "lab.h"

bool canAllocate(size_t bytes) {
  // TODO: GPU_CHECK ends the program. Return false instead, and leave no error behind.
  void* memory = nullptr;
  GPU_CHECK(gpuMalloc(&memory, bytes));
  GPU_CHECK(gpuFree(memory));
  return true;
}

__global__ void gatherKernel(const float* table, const long long* indices, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[indices[i]];
}

Status gather(const float* table, const long long* indices, float* out, int n, int threadsPerBlock) {
  int blocks = (n + threadsPerBlock - 1) / threadsPerBlock;
  gatherKernel<<<blocks, threadsPerBlock>>>(table, indices, out, n);
  // TODO: was the launch accepted?
  // TODO: did the kernel get to its end?
  return Status::ok;
}
