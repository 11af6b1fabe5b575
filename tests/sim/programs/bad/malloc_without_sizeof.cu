// expect: out-of-bounds
// help: the size of an allocation is in bytes
// The size is an element count, not bytes, so the buffer holds only a quarter of the floats.
#include <stdio.h>

__global__ void ramp(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0.5f * i;  // <-- here
}

int main() {
  const int n = 128;
  size_t size = n;
  float h[n] = {0};
  float* d;
  cudaMalloc((void**)&d, size);
  ramp<<<2, 64>>>(d, n);
  cudaMemcpy(h, d, size, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 5; i++) printf("%g ", h[i]);
  printf("(want 0 0.5 1 1.5 2)\n");
  cudaFree(d);
  return 0;
}
