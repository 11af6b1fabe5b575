// expect: invalid-call
#include <cublas_v2.h>

int main() {
  const float one = 1;
  float* a;
  cudaMalloc(&a, 64 * sizeof(float));
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSgemv(blas, CUBLAS_OP_N, 8, 2, &one, a, 2, a + 16, 1, &one, a + 32, 1);  // <-- here
}
