// cuBLASXt: a GEMM on matrices that may be in host memory. It runs on the current device alone.
#pragma once

#include "cublas_api.h"

using cublasXtHandle_t = cublasHandle_t;

namespace gpulab_sim::blas {

template <class T>
class StagedMatrix {
 public:
  StagedMatrix(const T* matrix, int rows, int columns, int leading) : rows(rows), columns(columns) {
    cudaMalloc(&data, sizeof(T) * rows * columns);
    copyMatrix(rows, columns, sizeof(T), matrix, leading, data, rows);
  }
  StagedMatrix(const StagedMatrix&) = delete;
  ~StagedMatrix() { cudaFree(data); }

  T* data = nullptr;
  const int rows, columns;
};

template <class T>
cublasStatus_t stagedGemm(cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, size_t m,
                          size_t n, size_t k, const T* alpha, const T* a, size_t lda, const T* b, size_t ldb,
                          const T* beta, T* c, size_t ldc) {
  const StagedMatrix<T> left(a, transa == CUBLAS_OP_N ? m : k, transa == CUBLAS_OP_N ? k : m, lda);
  const StagedMatrix<T> right(b, transb == CUBLAS_OP_N ? k : n, transb == CUBLAS_OP_N ? n : k, ldb), sum(c, m, n, ldc);
  const cublasStatus_t status =
      gemm(handle, transa, transb, m, n, k, alpha, left.data, left.rows, right.data, right.rows, beta, sum.data, m);
  return status != CUBLAS_STATUS_SUCCESS ? status : copyMatrix(m, n, sizeof(T), sum.data, m, c, ldc);
}

}  // namespace gpulab_sim::blas

inline auto& cublasXtCreate = cublasCreate;
inline auto& cublasXtDestroy = cublasDestroy;
inline auto& cublasXtSgemm = gpulab_sim::blas::stagedGemm<float>;
inline auto& cublasXtDgemm = gpulab_sim::blas::stagedGemm<double>;
inline auto& cublasXtCgemm = gpulab_sim::blas::stagedGemm<cuComplex>;
inline auto& cublasXtZgemm = gpulab_sim::blas::stagedGemm<cuDoubleComplex>;

inline cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t, int, int*) { return CUBLAS_STATUS_SUCCESS; }
inline cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t, int) { return CUBLAS_STATUS_SUCCESS; }
