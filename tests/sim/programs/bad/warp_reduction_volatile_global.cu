// expect: race
// A warp sums in place through a volatile pointer to global memory, with no __syncwarp between the steps.
#include <cstdio>

__global__ void sum(volatile int* v) {
  for (int step = 32; step; step /= 2) v[threadIdx.x] += v[threadIdx.x + step];  // <-- here
}

int main() {
  int h[64], *d;
  for (int& x : h) x = 1;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  sum<<<1, 32>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  printf("%d (want 64)\n", h[0]);
}
