// expect: host-pointer-on-device
// The launch passes the malloc'ed h_in where the device copy d_in was meant.
#include <stdio.h>
#include <stdlib.h>

__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];  // <-- here
}

int main() {
  int n = 256;
  size_t bytes = n * sizeof(float);
  float *h_in = (float*)malloc(bytes), *h_out = (float*)calloc(n, sizeof(float));
  for (int i = 0; i < n; i++) h_in[i] = i;
  float *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice);
  twice<<<2, 128>>>(h_in, d_out, n);
  cudaMemcpy(h_out, d_out, bytes, cudaMemcpyDeviceToHost);
  printf("h_out[10] = %g (want 20)\n", h_out[10]);
  cudaFree(d_in);
  cudaFree(d_out);
  free(h_in);
  free(h_out);
  return 0;
}
