// expect: leak
// Every frame allocates a new device buffer and none of them is ever freed.
#include <stdio.h>

__global__ void render(int* pixels, int frame) { pixels[threadIdx.x] = frame + threadIdx.x; }

int main() {
  const int n = 256;
  int h[n], checksum = 0;
  for (int frame = 0; frame < 10; frame++) {
    int* d_pixels;
    cudaMalloc(&d_pixels, sizeof(h));  // <-- here
    render<<<1, n>>>(d_pixels, frame);
    cudaMemcpy(h, d_pixels, sizeof(h), cudaMemcpyDeviceToHost);
    checksum += h[0];
  }
  printf("checksum = %d (want 45)\n", checksum);
  return 0;
}
