// expect: race
// There is no __syncthreads between filling the tile and reading it transposed.
#include <stdio.h>
#define TILE 16

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
  tile[ty][tx] = in[(y0 + ty) * n + x0 + tx];   // <-- here
  out[(x0 + ty) * n + y0 + tx] = tile[tx][ty];  // <-- here
}

int main() {
  const int n = 32;
  float h[n * n];
  for (int i = 0; i < n * n; i++) h[i] = i;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_out, sizeof(h));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  transpose<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(d_in, d_out, n);
  cudaMemcpy(h, d_out, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[1] = %g (want 32)\n", h[1]);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
