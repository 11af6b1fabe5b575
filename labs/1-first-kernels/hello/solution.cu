#include <gpu/gpu.h>
#include <stdio.h>

#include "lab.h"

// __global__ makes this a kernel: the host launches it, and every GPU thread runs it.
__global__ void helloKernel() {
  int block = blockIdx.x;
  int thread = threadIdx.x;
  int number = block * blockDim.x + thread;
  printf("block %d, thread %d: I am number %d\n", block, thread, number);
}

void hello(int blocks, int threadsPerBlock) {
  printf("host: launching\n");
  helloKernel<<<blocks, threadsPerBlock>>>();
  GPU_CHECK(gpuGetLastError());       // A launch returns nothing, so ask whether it was accepted.
  GPU_CHECK(gpuDeviceSynchronize());  // The launch only queued the kernel. Wait until it has run.
  printf("host: done\n");
}
