#include <gpu/gpu.h>
#include <stdio.h>

#include "lab.h"

// __global__ makes this a kernel: the host launches it, and every GPU thread runs it.
__global__ void helloKernel() {
  int block = 0;   // TODO: which block is this thread in?
  int thread = 0;  // TODO: which thread of its block is it?
  int number = 0;  // TODO: how many threads come before it, in all the blocks?
  printf("block %d, thread %d: I am number %d\n", block, thread, number);
}

void hello(int blocks, int threadsPerBlock) {
  printf("host: launching\n");
  // TODO: launch helloKernel, and wait for it.
  printf("host: done\n");
}
