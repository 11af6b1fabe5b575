// expect: uninitialized
// The kernel writes a flag only for matches, so the host copies back and sums elements nobody wrote.
#include <stdio.h>

__global__ void markMultiples(int* flag, int n, int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % k == 0) flag[i] = 1;
}

int main() {
  const int n = 700;
  int flag[n];
  int* d_flag;
  cudaMalloc(&d_flag, sizeof(flag));
  markMultiples<<<(n + 127) / 128, 128>>>(d_flag, n, 7);
  cudaMemcpy(flag, d_flag, sizeof(flag), cudaMemcpyDeviceToHost);  // <-- here
  int count = 0;
  for (int i = 0; i < n; i++) count += flag[i];
  printf("%d multiples of 7 (want 100)\n", count);
  cudaFree(d_flag);
  return 0;
}
