// expect: out-of-bounds
// help: the pitch is in bytes
// The pitch is in bytes, but it is used to index floats.
#include <stdio.h>

__global__ void label(float* grid, size_t pitch, int width, int height) {
  int x = threadIdx.x, y = blockIdx.x;
  if (x < width && y < height) grid[y * pitch + x] = y;  // <-- here
}

int main() {
  const int width = 30, height = 16;
  float h[height][width], *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, sizeof h[0], height);
  cudaMemset2D(d, pitch, 0, sizeof h[0], height);
  label<<<height, 32>>>(d, pitch, width, height);
  cudaMemcpy2D(h, sizeof h[0], d, pitch, sizeof h[0], height, cudaMemcpyDeviceToHost);
  printf("%g (want 5)\n", h[5][0]);
  cudaFree(d);
  return 0;
}
