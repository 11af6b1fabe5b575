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

void transpose(const float* in, float* out, int rows, int columns) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));

  // out = 1 * in' + 0 * out. cuBLAS stores matrices column by column, so to it `in` is columns x rows.
  const float one = 1, zero = 0;
  require(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns, &zero, out, rows, out, rows));
}
