// expect: invalid-call
// A 2D texture is made on a tightly packed image, whose 40-byte rows are no multiple of texturePitchAlignment.
#include <cstdio>

__global__ void pick(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 3.5f, 2.5f); }

int main() {
  const int width = 10, height = 4;
  float pixels[width * height], *d, *out, h = -1;
  for (int i = 0; i < width * height; i++) pixels[i] = i;
  cudaMalloc(&d, sizeof pixels), cudaMalloc(&out, sizeof h);
  cudaMemcpy(d, pixels, sizeof pixels, cudaMemcpyHostToDevice);
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypePitch2D;
  where.res.pitch2D = {d, cudaCreateChannelDesc<float>(), width, height, width * sizeof(float)};
  cudaTextureDesc how = {};
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeClamp;
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);  // <-- here
  pick<<<1, 1>>>(image, out);
  cudaMemcpy(&h, out, sizeof h, cudaMemcpyDeviceToHost);
  printf("pixel = %g (want 23)\n", h);
  cudaDestroyTextureObject(image), cudaFree(d), cudaFree(out);
}
