// expect: race
// Every thread adds to the same global total with a plain += instead of atomicAdd.
#include <stdio.h>

__global__ void sumOfSquares(const float* x, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) *sum += x[i] * x[i];  // <-- here
}

int main() {
  const int n = 1000;
  float h[n], sum = 0;
  for (int i = 0; i < n; i++) h[i] = 2;
  float *d_x, *d_sum;
  cudaMalloc(&d_x, sizeof(h));
  cudaMalloc(&d_sum, sizeof(float));
  cudaMemcpy(d_x, h, sizeof(h), cudaMemcpyHostToDevice);
  cudaMemset(d_sum, 0, sizeof(float));
  sumOfSquares<<<4, 256>>>(d_x, d_sum, n);
  cudaMemcpy(&sum, d_sum, sizeof(float), cudaMemcpyDeviceToHost);
  printf("sum = %g (want 4000)\n", sum);
  cudaFree(d_x);
  cudaFree(d_sum);
  return 0;
}
