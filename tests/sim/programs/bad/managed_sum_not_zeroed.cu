// expect: uninitialized
// Nothing sets the managed total before the kernel adds to it.
#include <stdio.h>

__global__ void count(int* total) { atomicAdd(total, 1); }  // <-- here

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  count<<<2, 64>>>(total);
  cudaDeviceSynchronize();
  printf("%d (want 128)\n", *total);
  cudaFree(total);
  return 0;
}
