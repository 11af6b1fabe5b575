// expect: uninitialized
// Nothing is copied to the array behind the texture.
#include <cstdio>

__global__ void pick(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 1.5f, 2.5f); }  // <-- here

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  cudaMallocArray(&resource.res.array.array, &format, 8, 8);
  cudaTextureDesc sampling{};
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
  float *out, pixel;
  cudaMalloc(&out, sizeof pixel);
  pick<<<1, 1>>>(image, out);
  cudaMemcpy(&pixel, out, sizeof pixel, cudaMemcpyDeviceToHost);
  printf("%g\n", pixel);
}
