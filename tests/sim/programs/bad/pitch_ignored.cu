// expect: out-of-bounds
// The image is pitched, but the kernel steps from row to row by its width.
#include <stdio.h>

__global__ void invert(unsigned char* img, int width) {
  int at = blockIdx.x * width + threadIdx.x;
  img[at] = 255 - img[at];  // <-- here
}

int main() {
  const int width = 100, height = 20;
  unsigned char h[height][width] = {}, *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, width, height);
  cudaMemcpy2D(d, pitch, h, width, width, height, cudaMemcpyHostToDevice);
  invert<<<height, width>>>(d, width);
  cudaMemcpy2D(h, width, d, pitch, width, height, cudaMemcpyDeviceToHost);
  printf("%d %d (want 255 255)\n", h[0][0], h[19][0]);
  cudaFree(d);
  return 0;
}
