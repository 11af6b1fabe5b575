// expect: uninitialized
// The fill is given the number of bins, not of bytes, so it clears only a quarter of them.
#include <stdio.h>

__global__ void tally(int* bins, int count) {
  atomicAdd(&bins[threadIdx.x % count], 1);  // <-- here
}

int main() {
  const int count = 32;
  int h[count], *bins;
  cudaMalloc(&bins, count * sizeof(int));
  cudaMemset(bins, 0, count);  // <-- cause
  tally<<<1, 128>>>(bins, count);
  cudaMemcpy(h, bins, sizeof h, cudaMemcpyDeviceToHost);
  printf("%d (want 4)\n", h[20]);
  cudaFree(bins);
  return 0;
}
