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

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  static rocblas_handle handle = nullptr;
  if (handle == nullptr) require(rocblas_create_handle(&handle));

  // rocBLAS stores matrices column by column, so it sees the transposes, and c' = b' * a'.
  const float one = 1, zero = 0;
  require(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, columns, rows, depth, &one, b, columns,
                        a, depth, &zero, c, columns));
}
