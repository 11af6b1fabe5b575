// expect: clean
// A 32x32x32 product from 16x16x16 WMMA half fragments, with row-major A, column-major B and element-wise scaling of
// the accumulator.
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdio>
namespace wmma = nvcuda::wmma;

const int n = 32;

__global__ void gemm(const half* a, const half* b, float* c) {
  int row = blockIdx.y * 16, col = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc;
  wmma::fill_fragment(acc, 0.0f);
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(fa, a + row * n + k, n);
    wmma::load_matrix_sync(fb, b + col * n + k, n);
    wmma::mma_sync(acc, fa, fb, acc);
  }
  for (int i = 0; i < acc.num_elements; i++) acc.x[i] *= 2.0f;
  wmma::store_matrix_sync(c + row * n + col, acc, n, wmma::mem_row_major);
}

int main() {
  half ha[n * n], hb[n * n], *a, *b;
  float hc[n * n], *c;
  for (int i = 0; i < n * n; i++) ha[i] = __float2half(i % 7 - 3.0f), hb[i] = __float2half(i % 11 - 4.0f);
  cudaMalloc(&a, sizeof ha);
  cudaMalloc(&b, sizeof hb);
  cudaMalloc(&c, sizeof hc);
  cudaMemcpy(a, ha, sizeof ha, cudaMemcpyHostToDevice);
  cudaMemcpy(b, hb, sizeof hb, cudaMemcpyHostToDevice);
  gemm<<<dim3(2, 2), 32>>>(a, b, c);
  cudaMemcpy(hc, c, sizeof hc, cudaMemcpyDeviceToHost);
  cudaFree(a), cudaFree(b), cudaFree(c);
  bool ok = true;
  for (int i = 0; i < n * n; i++) {
    float want = 0;
    for (int k = 0; k < n; k++) want += __half2float(ha[i / n * n + k]) * __half2float(hb[i % n * n + k]);
    ok = ok && hc[i] == 2 * want;
  }
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
