// expect: invalid-launch
// The launch asks for 64 KB of dynamic shared memory without raising the default limit of 48 KB.
#include <stdio.h>

__global__ void reverse(float* x, int n) {
  extern __shared__ float copy[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) copy[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = copy[n - 1 - i];
}

int main() {
  const int n = 16384;
  static float h[n];
  for (int i = 0; i < n; i++) h[i] = i;
  float* d;
  cudaMalloc(&d, sizeof(h));
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
  reverse<<<1, 256, n * sizeof(float)>>>(d, n);  // <-- here
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[3] = %g (want 16380)\n", h[3]);
  cudaFree(d);
  return 0;
}
