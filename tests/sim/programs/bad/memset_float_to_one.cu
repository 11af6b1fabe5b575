// expect: invalid-copy
// severity: warning
// cudaMemset fills bytes, so asking for 1.0f gives floats of 2.4e-38.
#include <stdio.h>

__global__ void scale(float* w, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) w[i] *= 3.0f;
}

int main() {
  const int n = 64;
  float h[n], *w;
  cudaMalloc(&w, sizeof h);
  cudaMemset(w, 1.0f, sizeof h);  // <-- here
  scale<<<1, n>>>(w, n);
  cudaMemcpy(h, w, sizeof h, cudaMemcpyDeviceToHost);
  printf("%f (want 3)\n", h[0]);
  cudaFree(w);
  return 0;
}
