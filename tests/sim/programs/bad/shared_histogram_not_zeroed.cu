// expect: uninitialized
// The shared bins are counted into without ever being set to zero.
#include <stdio.h>
#define BINS 64

__global__ void histogram(const unsigned char* in, int* bins, int n) {
  __shared__ int local[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (i < n) atomicAdd(&local[in[i]], 1);  // <-- here
  __syncthreads();
  if (t < BINS) atomicAdd(&bins[t], local[t]);
}

int main() {
  const int n = 1024;
  unsigned char h[n];
  int bins[BINS];
  for (int i = 0; i < n; i++) h[i] = (i * 5) % BINS;
  unsigned char* d_in;
  int* d_bins;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_bins, sizeof(bins));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  cudaMemset(d_bins, 0, sizeof(bins));
  histogram<<<n / 256, 256>>>(d_in, d_bins, n);
  cudaMemcpy(bins, d_bins, sizeof(bins), cudaMemcpyDeviceToHost);
  printf("bins[0] = %d (want 16)\n", bins[0]);
  cudaFree(d_in);
  cudaFree(d_bins);
  return 0;
}
