// expect: invalid-launch
// One thread per element in a single block asks for 2048 threads, and the limit is 1024.
#include <stdio.h>

__global__ void negate(float* x) { x[threadIdx.x] = -x[threadIdx.x]; }

int main() {
  const int n = 2048;
  static float h[n];
  for (int i = 0; i < n; i++) h[i] = i;
  float* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  negate<<<1, n>>>(d);  // <-- here
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[3] = %g (want -3)\n", h[3]);
  cudaFree(d);
  return 0;
}
