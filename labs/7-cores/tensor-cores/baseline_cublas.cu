// What `gpulab bench` compares with on NVIDIA.
#include <cublas_v2.h>
#include <stdio.h>
#include <stdlib.h>

#include "lab.h"

static void require(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
  exit(EXIT_FAILURE);
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* /*scratch*/) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));

  // cuBLAS stores matrices column by column, so it sees the transposes, and c' = b' * a'.
  const float one = 1, zero = 0;
  require(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, k, &zero, c,
                       CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}
