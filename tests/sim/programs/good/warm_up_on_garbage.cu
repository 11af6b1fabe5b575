// expect: clean
// A warm-up launch computes on memory that nothing has written, and its result is overwritten unseen.
#include <cstdio>

union Pixel {
  float4 vector;
  float channels[4];
};

__global__ void brighten(const Pixel* in, Pixel* out) {
  Pixel pixel;
  pixel = in[threadIdx.x];
  for (float& channel : pixel.channels) channel = 2 * channel + 1;
  out[threadIdx.x] = pixel;
}

int main() {
  Pixel pixels[32] = {}, *in, *out;
  cudaMalloc(&in, sizeof pixels);
  cudaMalloc(&out, sizeof pixels);
  brighten<<<1, 32>>>(in, out);
  cudaMemcpy(in, pixels, sizeof pixels, cudaMemcpyHostToDevice);
  brighten<<<1, 32>>>(in, out);
  cudaMemcpy(pixels, out, sizeof pixels, cudaMemcpyDeviceToHost);
  std::puts(pixels[31].vector.w == 1 ? "ok" : "wrong");
  cudaFree(in);
  cudaFree(out);
}
