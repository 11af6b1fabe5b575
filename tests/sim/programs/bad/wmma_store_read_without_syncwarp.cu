// expect: race
// Lanes read a shared tile straight after store_matrix_sync, with no __syncwarp to order the other lanes' stores.
#include <mma.h>

#include <cstdio>
using namespace nvcuda;

__global__ void rowTotals(float* out) {
  __shared__ __align__(32) float tile[16 * 16];
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc;
  wmma::fill_fragment(acc, 2.0f);
  wmma::store_matrix_sync(tile, acc, 16, wmma::mem_row_major);  // <-- here
  if (threadIdx.x < 16) {
    float total = 0;
    for (int c = 0; c < 16; c++) total += tile[threadIdx.x * 16 + c];  // <-- here
    out[threadIdx.x] = total;
  }
}

int main() {
  float *d, h[16];
  cudaMalloc(&d, sizeof h);
  rowTotals<<<1, 32>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("h[15] = %g (want 32)\n", h[15]);
  cudaFree(d);
}
