// expect: uninitialized
// A barrier stands where cg::wait should, so the tile is read while its copy may be under way.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <stdio.h>
namespace cg = cooperative_groups;

__global__ void flip(const int* in, int* out) {
  __shared__ int tile[128];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  block.sync();
  out[threadIdx.x] = tile[127 - threadIdx.x];  // <-- here
}

int main() {
  int h[128], *in, *out;
  for (int i = 0; i < 128; i++) h[i] = i;
  cudaMalloc(&in, sizeof h);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  flip<<<1, 128>>>(in, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  printf("%d (want 127)\n", h[0]);
  cudaFree(in);
  cudaFree(out);
  return 0;
}
