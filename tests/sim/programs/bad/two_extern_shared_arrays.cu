// expect: out-of-bounds
// severity: warning
// Two extern __shared__ arrays start at the same address, so the second overwrites the first.
#include <stdio.h>

__global__ void weigh(float* out) {
  extern __shared__ float value[];
  extern __shared__ float weight[];
  int t = threadIdx.x;
  value[t] = t;
  weight[t] = 2;  // <-- here
  __syncthreads();
  out[t] = value[63 - t] * weight[t];
}

int main() {
  float h[64], *d;
  cudaMalloc(&d, sizeof h);
  weigh<<<1, 64, 2 * sizeof h>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("%g (want 126)\n", h[0]);
  cudaFree(d);
  return 0;
}
