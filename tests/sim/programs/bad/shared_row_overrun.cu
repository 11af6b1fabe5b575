// expect: out-of-bounds
// severity: warning
// The last column's right neighbour is tile[y][16], which is the next row's first cell.
#include <stdio.h>

__global__ void slope(float* out) {
  __shared__ float tile[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = x;
  __syncthreads();
  if (y < 15) out[y * 16 + x] = tile[y][x + 1] - tile[y][x];  // <-- here
}

int main() {
  float h[15 * 16], *d;
  cudaMalloc(&d, sizeof h);
  slope<<<1, dim3(16, 16)>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("%g (want 0 or 1)\n", h[15]);
  cudaFree(d);
  return 0;
}
