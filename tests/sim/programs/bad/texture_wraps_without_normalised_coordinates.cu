// expect: invalid-call
// severity: warning
// CUDA clamps instead.
#include <cstdio>

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  cudaMallocArray(&resource.res.array.array, &format, 8, 8);
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = cudaAddressModeWrap;
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &sampling, nullptr);  // <-- here
  cudaFreeArray(resource.res.array.array);
}
