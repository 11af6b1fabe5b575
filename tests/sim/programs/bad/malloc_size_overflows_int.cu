// expect: out-of-bounds
// help: negative int
// rows * cols overflows an int, so cudaMalloc is asked for an absurd size, fails, and nobody looks.
#include <stdio.h>

__global__ void firstRow(float* m) { m[threadIdx.x] = 1; }  // <-- here

int main() {
  int rows = 50000, cols = 50000;
  float *m = nullptr, got = 0;
  cudaMalloc(&m, rows * cols * sizeof(float));  // <-- cause
  firstRow<<<1, 256>>>(m);
  cudaMemcpy(&got, m, sizeof got, cudaMemcpyDeviceToHost);
  printf("%g (want 1)\n", got);
  cudaFree(m);
  return 0;
}
