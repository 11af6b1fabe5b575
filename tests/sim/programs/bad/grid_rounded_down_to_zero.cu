// expect: invalid-launch
// n / threads rounds down to a grid of 0 blocks when n is smaller than one block.
#include <stdio.h>

__global__ void scale(float* x, float a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= a;
}

int main() {
  const int n = 200;
  static float h[n];
  for (int i = 0; i < n; i++) h[i] = i;
  float* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  int threads = 256;
  int blocks = n / threads;
  scale<<<blocks, threads>>>(d, 2.0f, n);  // <-- here
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[3] = %g (want 6)\n", h[3]);
  cudaFree(d);
  return 0;
}
