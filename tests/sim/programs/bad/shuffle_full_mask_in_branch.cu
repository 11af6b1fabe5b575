// expect: warp-mask
// The shuffle names all 32 lanes but only four take the branch, while the rest wait at the next barrier.
#include <stdio.h>
#define BLOCK 128

__global__ void reduce(const int* in, int* out, int n) {
  __shared__ int part[BLOCK];
  int tid = threadIdx.x;
  int v = tid < n ? in[tid] : 0;
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (tid % 32 == 0) part[tid / 32] = v;
  __syncthreads();
  if (tid < BLOCK / 32) {
    v = part[tid];
    for (int d = 2; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d, 4);  // <-- here
    part[tid] = v;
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
