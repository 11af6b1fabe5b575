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

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  // A new handle computes in FP32: TF32 is used only when asked for.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));

  // cuBLAS stores matrices column by column, so it sees the transposes, and c' = b' * a'.
  const float one = 1, zero = 0;
  require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &one, b, columns, a, depth, &zero, c,
                      columns));
}
