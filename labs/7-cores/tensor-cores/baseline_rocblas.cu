// What `gpulab bench` compares with on AMD.
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>

#include "lab.h"

static void require(rocblas_status status) {
  if (status == rocblas_status_success) return;
  fprintf(stderr, "rocBLAS failed: %s\n", rocblas_status_to_string(status));
  exit(EXIT_FAILURE);
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* /*scratch*/) {
  static rocblas_handle handle = nullptr;
  if (handle == nullptr) require(rocblas_create_handle(&handle));

  // rocBLAS stores matrices column by column, so it sees the transposes, and c' = b' * a' + 0 * c'.
  const float one = 1, zero = 0;
  require(rocblas_gemm_ex(handle, rocblas_operation_none, rocblas_operation_none, n, m, k, &one, b,
                          rocblas_datatype_f16_r, n, a, rocblas_datatype_f16_r, k, &zero, c, rocblas_datatype_f32_r, n,
                          c, rocblas_datatype_f32_r, n, rocblas_datatype_f32_r, rocblas_gemm_algo_standard,
                          /*solution_index=*/0, /*flags=*/0));
}
