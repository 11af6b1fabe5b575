// expect: out-of-bounds
// The kernel uses extern __shared__ but the launch has no third argument, so it gets 0 bytes.
#include <stdio.h>

__global__ void rotateLeft(int* data, int n) {
  extern __shared__ int buf[];
  int t = threadIdx.x;
  buf[t] = data[t];  // <-- here
  __syncthreads();
  data[t] = buf[(t + 1) % n];
}

int main() {
  const int n = 32;
  int h[n];
  for (int i = 0; i < n; i++) h[i] = i;
  int* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  rotateLeft<<<1, n>>>(d, n);
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[0] = %d (want 1)\n", h[0]);
  cudaFree(d);
  return 0;
}
