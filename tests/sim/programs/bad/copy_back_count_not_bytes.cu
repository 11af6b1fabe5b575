// expect: invalid-copy
// severity: warning
// The copy back is given the number of floats, so three quarters of the result stay zero.
#include <stdio.h>

__global__ void ramp(float* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  const int n = 250;
  float h[n] = {}, *d;
  cudaMalloc(&d, n * sizeof(float));
  ramp<<<1, n>>>(d);
  cudaMemcpy(h, d, n, cudaMemcpyDeviceToHost);  // <-- here
  printf("%g %g (want 10 200)\n", h[10], h[200]);
  cudaFree(d);
  return 0;
}
