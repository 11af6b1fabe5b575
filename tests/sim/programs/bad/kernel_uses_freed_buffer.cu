// expect: use-after-free
// The temporary buffer is freed after the first kernel although the second kernel still reads it.
#include <stdio.h>

__global__ void makeOdds(int* tmp) { tmp[threadIdx.x] = 2 * threadIdx.x + 1; }

__global__ void square(const int* tmp, int* out) {
  int v = tmp[threadIdx.x];  // <-- here
  out[threadIdx.x] = v * v;
}

int main() {
  const int n = 64;
  int h[n] = {0};
  int *d_tmp, *d_out;
  cudaMalloc(&d_tmp, sizeof(h));
  cudaMalloc(&d_out, sizeof(h));
  makeOdds<<<1, n>>>(d_tmp);
  cudaFree(d_tmp);
  square<<<1, n>>>(d_tmp, d_out);
  cudaMemcpy(h, d_out, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[3] = %d (want 49)\n", h[3]);
  cudaFree(d_out);
  return 0;
}
