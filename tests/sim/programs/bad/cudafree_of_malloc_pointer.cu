// expect: invalid-free
// The host buffer came from malloc but is released with cudaFree.
#include <stdio.h>
#include <stdlib.h>

__global__ void countDown(int* out, int n) { out[threadIdx.x] = n - threadIdx.x; }

int main() {
  int n = 100;
  int* h = (int*)malloc(n * sizeof(int));
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  countDown<<<1, n>>>(d, n);
  cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("h[0] = %d (want 100)\n", h[0]);
  cudaFree(d);
  cudaFree(h);  // <-- here
  return 0;
}
