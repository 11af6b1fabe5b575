// expect: uninitialized
#include <cublas_v2.h>

int main() {
  const float one = 1;
  float *a, *c, result[4];
  cudaMalloc(&a, sizeof result);
  cudaMalloc(&c, sizeof result);
  cudaMemset(a, 0, sizeof result);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2);  // <-- here
  cudaMemcpy(result, c, sizeof result, cudaMemcpyDeviceToHost);                        // <-- here
  printf("%g\n", result[0]);
}
