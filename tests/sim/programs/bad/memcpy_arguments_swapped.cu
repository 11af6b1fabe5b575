// expect: invalid-copy
// The copy back keeps the upload's argument order, so dst and src contradict cudaMemcpyDeviceToHost.
#include <stdio.h>

__global__ void addTen(int* x) { x[threadIdx.x] += 10; }

int main() {
  const int n = 64;
  int h[n];
  for (int i = 0; i < n; i++) h[i] = i;
  int* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  addTen<<<1, n>>>(d);
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyDeviceToHost);  // <-- here
  printf("h[1] = %d (want 11)\n", h[1]);
  cudaFree(d);
  return 0;
}
