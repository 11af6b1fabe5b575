// expect: out-of-bounds
// help: lets n through
// The guard says `i <= n`, so one extra thread writes the element just past the end.
#include <stdio.h>

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) out[i] = i * i;  // <-- here
}

int main() {
  const int n = 100;
  int h[n];
  int* d;
  cudaMalloc((void**)&d, n * sizeof(int));
  squares<<<2, 64>>>(d, n);
  cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("h[99] = %d (want 9801)\n", h[99]);
  cudaFree(d);
  return 0;
}
