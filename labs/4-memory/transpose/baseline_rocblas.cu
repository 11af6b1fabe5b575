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

void transpose(const float* in, float* out, int rows, int columns) {
  static rocblas_handle handle = nullptr;
  if (handle == nullptr) require(rocblas_create_handle(&handle));

  // out = 1 * in' + 0 * out. rocBLAS stores matrices column by column, so to it `in` is columns x rows.
  const float one = 1, zero = 0;
  require(rocblas_sgeam(handle, rocblas_operation_transpose, rocblas_operation_none, rows, columns, &one, in, columns,
                        &zero, out, rows, out, rows));
}
