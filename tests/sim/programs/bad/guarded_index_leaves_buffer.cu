// expect: out-of-bounds
// help: the test before the access lets this index through
// The row and the column are guarded, but the index takes the height for the width.
__global__ void clear(float* image, int width, int height) {
  const int x = threadIdx.x, y = blockIdx.x;
  if (x >= width || y >= height) return;
  image[y * height + x] = 0;  // <-- here
}

int main() {
  float* image;
  cudaMalloc(&image, 8 * 20 * sizeof(float));  // <-- cause
  clear<<<20, 32>>>(image, 8, 20);
  cudaFree(image);
}
