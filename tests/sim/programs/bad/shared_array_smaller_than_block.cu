// expect: out-of-bounds
// The block was raised to 128 threads but the shared array still has 64 slots.
#include <stdio.h>

__global__ void blockSum(const int* in, int* out) {
  __shared__ int cache[64];
  int t = threadIdx.x;
  cache[t] = in[blockIdx.x * blockDim.x + t];  // <-- here
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (t < s) cache[t] += cache[t + s];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = cache[0];
}

int main() {
  const int n = 256;
  int h[n], sums[2];
  for (int i = 0; i < n; i++) h[i] = 1;
  int *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_out, sizeof(sums));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  blockSum<<<2, 128>>>(d_in, d_out);
  cudaMemcpy(sums, d_out, sizeof(sums), cudaMemcpyDeviceToHost);
  printf("sum = %d (want 256)\n", sums[0] + sums[1]);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
