// expect: hang
// The scan's stride starts at 0, so doubling it never ends the loop.
#include <stdio.h>

__global__ void prefixSum(float* x, int n) {
  __shared__ float run[64];
  int t = threadIdx.x;
  run[t] = x[t];
  for (int stride = 0; stride < n; stride *= 2) {  // <-- here
    __syncthreads();
    float left = t >= stride ? run[t - stride] : 0.0f;
    __syncthreads();
    run[t] += left;
  }
  x[t] = run[t];
}

int main() {
  const int n = 64;
  static float h[n];
  for (int i = 0; i < n; i++) h[i] = i;
  float* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  prefixSum<<<1, n>>>(d, n);
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[3] = %g (want 6)\n", h[3]);
  cudaFree(d);
  return 0;
}
