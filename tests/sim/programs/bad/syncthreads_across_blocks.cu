// expect: race
// Block 0 adds up every block's partial sum after a __syncthreads, which does not wait for other blocks.
#include <stdio.h>

__global__ void total(const int* in, int* partial, int* result) {
  __shared__ int cache[64];
  int t = threadIdx.x;
  cache[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int s = 32; s > 0; s /= 2) {
    if (t < s) cache[t] += cache[t + s];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = cache[0];  // <-- here
  __syncthreads();
  if (blockIdx.x == 0 && t == 0) {
    int sum = 0;
    for (int b = 0; b < gridDim.x; b++) sum += partial[b];  // <-- here
    *result = sum;
  }
}

int main() {
  const int blocks = 4, n = blocks * 64;
  int h[n], result = 0;
  for (int i = 0; i < n; i++) h[i] = 1;
  int *d_in, *d_partial, *d_result;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_partial, blocks * sizeof(int));
  cudaMalloc(&d_result, sizeof(int));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  cudaMemset(d_partial, 0, blocks * sizeof(int));
  total<<<blocks, 64>>>(d_in, d_partial, d_result);
  cudaMemcpy(&result, d_result, sizeof(int), cudaMemcpyDeviceToHost);
  printf("total = %d (want 256)\n", result);
  cudaFree(d_in);
  cudaFree(d_partial);
  cudaFree(d_result);
  return 0;
}
