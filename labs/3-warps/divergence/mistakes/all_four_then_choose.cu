#include <gpu/gpu.h>

#include "lab.h"

__global__ void advanceKernel(const unsigned* seeds, unsigned* out, int n, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned xorshift = seeds[i], murmur = xorshift, pcg = xorshift, wang = xorshift;
  for (int step = 0; step < steps; ++step) {
    xorshift = stepXorshift(xorshift);
    murmur = stepMurmur(murmur);
    pcg = stepPcg(pcg);
    wang = stepWang(wang);
  }
  out[i] = (i % 4 == 0) * xorshift + (i % 4 == 1) * murmur + (i % 4 == 2) * pcg + (i % 4 == 3) * wang;
}

void advanceGenerators(const unsigned* seeds, unsigned* out, int n, int steps) {
  advanceKernel<<<n / 256 + 1, 256>>>(seeds, out, n, steps);
}
