// expect: missing-sync
// The copy is followed by 5000 launches, and the host reads its target without a wait.
#include <stdio.h>
#include <unistd.h>

__global__ void step(int* x) { x[threadIdx.x] += 1; }

int main() {
  const int steps = 5000;
  int *h, *d;
  cudaMallocHost(&h, 32 * sizeof(int));
  cudaMalloc(&d, 32 * sizeof(int));
  h[0] = 0;
  cudaMemset(d, 0, 32 * sizeof(int));
  step<<<1, 32>>>(d);
  cudaMemcpyAsync(h, d, 32 * sizeof(int), cudaMemcpyDeviceToHost);
  for (int s = 0; s < steps; s++) step<<<1, 32>>>(d);
  printf("%d (want 1)\n", h[0]);  // <-- here
  cudaFree(d);
  cudaFreeHost(h);
  return 0;
}
