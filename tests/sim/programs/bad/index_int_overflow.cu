// expect: out-of-bounds
// i * step overflows a 32-bit int for the last few thousand threads, so the remainder is a negative index.
#include <stdio.h>

__global__ void shuffle(const int* in, int* out, int n, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int from = (i * step) % n;
    out[i] = in[from];  // <-- here
  }
}

const int N = 50000;
int h[N];

int main() {
  for (int i = 0; i < N; i++) h[i] = i;
  int *d_out, *d_in;
  cudaMalloc(&d_out, sizeof(h));
  cudaMalloc(&d_in, sizeof(h));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  shuffle<<<(N + 255) / 256, 256>>>(d_in, d_out, N, 45007);
  cudaMemcpy(h, d_out, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[2] = %d (want 40014)\n", h[2]);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
