// BLAS level 3, and cuBLAS's own forms of GEMM. The arguments have the names that BLAS gives them.
#pragma once

#include "blas_call.h"

namespace gpulab_sim::blas {

// One matrix of a GEMM in any of its forms.
struct GemmMatrix {
  const void* start;
  cudaDataType type;
  int leading;
  long long batchStride = 0;
  bool isPointerArray = false;
};

// cuBLAS takes either of two enums for the type of the arithmetic.
struct ComputeType {
  ComputeType(cudaDataType type) : scalars(type) {}
  ComputeType(cublasComputeType_t type)
      : scalars(type <= CUBLAS_COMPUTE_16F_PEDANTIC                                 ? CUDA_R_16F
                : type == CUBLAS_COMPUTE_64F || type == CUBLAS_COMPUTE_64F_PEDANTIC ? CUDA_R_64F
                : type == CUBLAS_COMPUTE_32I || type == CUBLAS_COMPUTE_32I_PEDANTIC ? CUDA_R_32I
                                                                                    : CUDA_R_32F),
        mayUseTensorCores(type >= CUBLAS_COMPUTE_32F_FAST_16F) {}

  cudaDataType scalars;
  bool mayUseTensorCores = false;
};

inline cublasStatus_t anyGemm(BlasCall call, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                              const void* alpha, GemmMatrix a, GemmMatrix b, const void* beta, GemmMatrix c,
                              int batchCount, ComputeType compute) {
  const auto describe = [&](const char* name, const GemmMatrix& matrix, int rows, int columns,
                            cublasOperation_t operation) {
    call.type = matrix.type;
    ArrayOperand operand = call.matrix(name, matrix.start, rows, columns, matrix.leading, operation);
    operand.batchStride = matrix.batchStride;
    operand.isPointerArray = matrix.isPointerArray;
    return operand;
  };
  const ArrayOperand left = describe("A", a, m, k, transa), right = describe("B", b, k, n, transb),
                     sum = describe("C", c, m, n, CUBLAS_OP_N);
  call.type = c.type == CUDA_C_32F || c.type == CUDA_C_64F ? c.type : compute.scalars;
  call.call.batch = batchCount;
  call.call.mayUseTensorCores = compute.mayUseTensorCores;
  return call.multiply(call.scalar("alpha", alpha), left, right, call.scalar("beta", beta), sum);
}

template <class T>
cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                    const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  const cudaDataType type = dataTypeOf<T>;
  return anyGemm(blasCall<T>(handle, "gemm"), transa, transb, m, n, k, alpha, {a, type, lda}, {b, type, ldb}, beta,
                 {c, type, ldc}, 1, type);
}

template <class T>
cublasStatus_t gemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                                  int n, int k, const T* alpha, const T* a, int lda, long long strideA, const T* b,
                                  int ldb, long long strideB, const T* beta, T* c, int ldc, long long strideC,
                                  int batchCount) {
  const cudaDataType type = dataTypeOf<T>;
  return anyGemm(blasCall<T>(handle, "gemmStridedBatched"), transa, transb, m, n, k, alpha, {a, type, lda, strideA},
                 {b, type, ldb, strideB}, beta, {c, type, ldc, strideC}, batchCount, type);
}

template <class T>
cublasStatus_t gemmBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                           int k, const T* alpha, const T* const* a, int lda, const T* const* b, int ldb, const T* beta,
                           T* const* c, int ldc, int batchCount) {
  const cudaDataType type = dataTypeOf<T>;
  return anyGemm(blasCall<T>(handle, "gemmBatched"), transa, transb, m, n, k, alpha, {a, type, lda, 0, true},
                 {b, type, ldb, 0, true}, beta, {c, type, ldc, 0, true}, batchCount, type);
}

template <class T>
cublasStatus_t geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                    const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {
  BlasCall call = blasCall<T>(handle, "geam");
  return call.combine(call.scalar("alpha", alpha), call.matrix("A", a, m, n, lda, transa), call.scalar("beta", beta),
                      call.matrix("B", b, m, n, ldb, transb), call.matrix("C", c, m, n, ldc));
}

template <class T>
cublasStatus_t symm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const T* alpha,
                    const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  BlasCall call = blasCall<T>(handle, "symm");
  ArrayOperand left = call.symmetric("A", a, side == CUBLAS_SIDE_LEFT ? m : n, lda, uplo),
               right = call.matrix("B", b, m, n, ldb);
  if (side != CUBLAS_SIDE_LEFT) std::swap(left, right);
  return call.multiply(call.scalar("alpha", alpha), left, right, call.scalar("beta", beta),
                       call.matrix("C", c, m, n, ldc));
}

template <class T>
cublasStatus_t syrk(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const T* alpha,
                    const T* a, int lda, const T* beta, T* c, int ldc) {
  BlasCall call = blasCall<T>(handle, "syrk");
  const ArrayOperand left = call.matrix("A", a, n, k, lda, trans);
  return call.multiply(call.scalar("alpha", alpha), left, transposed(left), call.scalar("beta", beta),
                       call.triangle("C", c, n, ldc, uplo));
}

template <class T>
cublasStatus_t trmm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                    cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, T* c,
                    int ldc) {
  BlasCall call = blasCall<T>(handle, "trmm");
  ArrayOperand left = afterOperation(trans, call.triangle("A", a, side == CUBLAS_SIDE_LEFT ? m : n, lda, uplo, diag));
  ArrayOperand right = call.matrix("B", b, m, n, ldb);
  if (side != CUBLAS_SIDE_LEFT) std::swap(left, right);
  return call.multiply(call.scalar("alpha", alpha), left, right, constantOperand(0), call.matrix("C", c, m, n, ldc));
}

// X A = B is solved as its transpose.
template <class T>
cublasStatus_t trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                    cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, T* b, int ldb) {
  BlasCall call = blasCall<T>(handle, "trsm");
  const bool isLeft = side == CUBLAS_SIDE_LEFT;
  const ArrayOperand matrix = afterOperation(trans, call.triangle("A", a, isLeft ? m : n, lda, uplo, diag));
  const ArrayOperand sides = afterOperation(isLeft ? CUBLAS_OP_N : CUBLAS_OP_T, call.matrix("B", b, m, n, ldb));
  return call.run(Routine::solution,
                  {call.scalar("alpha", alpha), isLeft ? matrix : transposed(matrix), scaledBy(0, sides)}, {sides});
}

}  // namespace gpulab_sim::blas

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                                   int n, int k, const void* alpha, const void* a, cudaDataType typeA, int lda,
                                   const void* b, cudaDataType typeB, int ldb, const void* beta, void* c,
                                   cudaDataType typeC, int ldc, gpulab_sim::blas::ComputeType compute,
                                   cublasGemmAlgo_t) {
  return anyGemm({handle, "cublasGemmEx", typeC}, transa, transb, m, n, k, alpha, {a, typeA, lda}, {b, typeB, ldb},
                 beta, {c, typeC, ldc}, 1, compute);
}

inline cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                                    int n, int k, const float* alpha, const void* a, cudaDataType typeA, int lda,
                                    const void* b, cudaDataType typeB, int ldb, const float* beta, void* c,
                                    cudaDataType typeC, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c, typeC, ldc,
                      CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                                 cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                                 const void* a, cudaDataType typeA, int lda, long long strideA,
                                                 const void* b, cudaDataType typeB, int ldb, long long strideB,
                                                 const void* beta, void* c, cudaDataType typeC, int ldc,
                                                 long long strideC, int batchCount,
                                                 gpulab_sim::blas::ComputeType compute, cublasGemmAlgo_t) {
  return anyGemm({handle, "cublasGemmStridedBatchedEx", typeC}, transa, transb, m, n, k, alpha,
                 {a, typeA, lda, strideA}, {b, typeB, ldb, strideB}, beta, {c, typeC, ldc, strideC}, batchCount,
                 compute);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                          int m, int n, int k, const void* alpha, const void* const* a,
                                          cudaDataType typeA, int lda, const void* const* b, cudaDataType typeB,
                                          int ldb, const void* beta, void* const* c, cudaDataType typeC, int ldc,
                                          int batchCount, gpulab_sim::blas::ComputeType compute, cublasGemmAlgo_t) {
  return anyGemm({handle, "cublasGemmBatchedEx", typeC}, transa, transb, m, n, k, alpha, {a, typeA, lda, 0, true},
                 {b, typeB, ldb, 0, true}, beta, {c, typeC, ldc, 0, true}, batchCount, compute);
}
