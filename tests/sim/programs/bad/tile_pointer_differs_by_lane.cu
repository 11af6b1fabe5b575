// expect: warp-mask
// The tile's address is computed from the thread's index.
#include <mma.h>

#include <cstdio>

using namespace nvcuda;

__global__ void clear(float* out) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  wmma::store_matrix_sync(out + threadIdx.x * 256, sums, 16, wmma::mem_row_major);  // <-- here
}

int main() {
  float* out;
  cudaMalloc(&out, 32 * 256 * sizeof(float));
  clear<<<1, 32>>>(out);
  cudaFree(out);
}
