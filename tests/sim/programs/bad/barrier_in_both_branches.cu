// expect: barrier-divergence
// The two halves of the block wait at different __syncthreads calls, one in the if and one in the else.
#include <stdio.h>

__global__ void butterfly(float* data) {
  __shared__ float lo[32], hi[32];
  int t = threadIdx.x;
  float mine = data[t];
  if (t < 32) {
    lo[t] = mine;
    __syncthreads();  // <-- here
    data[t] = mine + hi[t];
  } else {
    hi[t - 32] = mine;
    __syncthreads();  // <-- here
    data[t] = lo[t - 32] - mine;
  }
}

int main() {
  float h[64];
  for (int i = 0; i < 64; i++) h[i] = i;
  float* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  butterfly<<<1, 64>>>(d);
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  printf("%g %g (want 32 -32)\n", h[0], h[32]);
  cudaFree(d);
  return 0;
}
