// expect: barrier-divergence
// The __syncthreads is inside `if (tid < s)`, so the other threads skip it and wait at the later barrier.
#include <stdio.h>
#define BLOCK 128

__global__ void reduce(const int* in, int* out, int n) {
  __shared__ int part[BLOCK];
  int tid = threadIdx.x;
  part[tid] = tid < n ? in[tid] : 0;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (tid < s) {
      part[tid] += part[tid + s];
      __syncthreads();  // <-- here
    }
  }
  __syncthreads();
  if (tid == 0) *out = part[0];
}

int main() {
  const int n = 128;
  int h[n], sum = 0;
  for (int i = 0; i < n; i++) h[i] = 1;
  int *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_out, sizeof(int));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  reduce<<<1, BLOCK>>>(d_in, d_out, n);
  cudaMemcpy(&sum, d_out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("sum = %d (want 128)\n", sum);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
