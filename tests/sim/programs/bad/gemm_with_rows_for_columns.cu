// expect: out-of-bounds
#include <cublas_v2.h>

int main() {
  const float one = 1, zero = 0;
  float *a, *b, *c;
  cudaMalloc(&a, 2 * 8 * sizeof(float));
  cudaMalloc(&b, 8 * 8 * sizeof(float));
  cudaMalloc(&c, 2 * 8 * sizeof(float));
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 8, 8, &one, a, 8, b, 8, &zero, c, 2);  // <-- here
  cudaDeviceSynchronize();
}
