// expect: clean
// Every bit of a fresh mask is either set or cleared by an atomic, so its first contents do not matter.
#include <cstdio>

__global__ void markOdd(unsigned* mask) {
  unsigned t = threadIdx.x, bit = 1u << t % 32;
  if (t % 2)
    atomicOr(&mask[t / 32], bit);
  else
    atomicAnd(&mask[t / 32], ~bit);
}

int main() {
  unsigned h[2], *d;
  cudaMalloc(&d, sizeof h);
  markOdd<<<1, 64>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = h[0] == 0xaaaaaaaa && h[1] == 0xaaaaaaaa;
  puts(ok ? "ok" : "wrong");
  return !ok;
}
