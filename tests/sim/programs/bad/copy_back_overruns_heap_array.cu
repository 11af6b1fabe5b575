// expect: invalid-copy
// The host array holds 100 floats, and the copy back writes 128 into it.
#include <stdio.h>
#include <stdlib.h>

__global__ void ramp(float* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  const int wanted = 100, padded = 128;
  float *h = (float*)malloc(wanted * sizeof(float)), *d;
  cudaMalloc(&d, padded * sizeof(float));
  ramp<<<1, padded>>>(d);
  cudaMemcpy(h, d, padded * sizeof(float), cudaMemcpyDeviceToHost);  // <-- here
  printf("%g (want 99)\n", h[99]);
  cudaFree(d);
  free(h);
  return 0;
}
