// cuBLAS: its handles and copies, and the name of each routine for each type.
#pragma once

#include "gpulab_sim/blas_matrices.h"
#include "gpulab_sim/blas_vectors.h"

#define CUBLAS_API_H_  // NVIDIA's helper_cuda.h looks for this.
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VERSION 120000

#define GPULAB_BLAS_FUNCTION(name, ...) inline auto& name = gpulab_sim::blas::__VA_ARGS__;
#define GPULAB_BLAS_GEMM(L, T)                                 \
  GPULAB_BLAS_FUNCTION(cublas##L##gemm, gemm<T>)               \
  GPULAB_BLAS_FUNCTION(cublas##L##gemmBatched, gemmBatched<T>) \
  GPULAB_BLAS_FUNCTION(cublas##L##gemmStridedBatched, gemmStridedBatched<T>)
// `L` and `l` are the type's letter, and `Norm` is what starts the name of a function with a real result.
#define GPULAB_BLAS_TYPE(L, l, Norm, T, Real)                                                     \
  GPULAB_BLAS_GEMM(L, T)                                                                          \
  GPULAB_BLAS_FUNCTION(cublas##L##scal, scal<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##axpy, axpy<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##copy, copy<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##swap, swap<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##Norm##nrm2, reduce<T, Real, gpulab_sim::Routine::norm>)            \
  GPULAB_BLAS_FUNCTION(cublas##Norm##asum, reduce<T, Real, gpulab_sim::Routine::sumOfMagnitudes>) \
  GPULAB_BLAS_FUNCTION(cublasI##l##amax, reduce<T, int, gpulab_sim::Routine::positionOfLargest>)  \
  GPULAB_BLAS_FUNCTION(cublasI##l##amin, reduce<T, int, gpulab_sim::Routine::positionOfSmallest>) \
  GPULAB_BLAS_FUNCTION(cublas##L##gemv, gemv<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##symv, symv<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##syr, syr<T>)                                                    \
  GPULAB_BLAS_FUNCTION(cublas##L##trmv, triangularWithVector<T, gpulab_sim::Routine::product>)    \
  GPULAB_BLAS_FUNCTION(cublas##L##trsv, triangularWithVector<T, gpulab_sim::Routine::solution>)   \
  GPULAB_BLAS_FUNCTION(cublas##L##geam, geam<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##symm, symm<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##syrk, syrk<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##trmm, trmm<T>)                                                  \
  GPULAB_BLAS_FUNCTION(cublas##L##trsm, trsm<T>)
#define GPULAB_BLAS_REAL(L, l, T)              \
  GPULAB_BLAS_TYPE(L, l, L, T, T)              \
  GPULAB_BLAS_FUNCTION(cublas##L##rot, rot<T>) \
  GPULAB_BLAS_FUNCTION(cublas##L##dot, dot<T>) \
  GPULAB_BLAS_FUNCTION(cublas##L##ger, ger<T>)
#define GPULAB_BLAS_COMPLEX(L, l, R, r, T, Real)             \
  GPULAB_BLAS_TYPE(L, l, R##l, T, Real)                      \
  GPULAB_BLAS_FUNCTION(cublas##L##r##scal, scal<T, Real>)    \
  GPULAB_BLAS_FUNCTION(cublas##L##dotu, dot<T>)              \
  GPULAB_BLAS_FUNCTION(cublas##L##dotc, dot<T, CUBLAS_OP_C>) \
  GPULAB_BLAS_FUNCTION(cublas##L##geru, ger<T>)              \
  GPULAB_BLAS_FUNCTION(cublas##L##gerc, ger<T, CUBLAS_OP_C>)

GPULAB_BLAS_REAL(S, s, float)
GPULAB_BLAS_REAL(D, d, double)
GPULAB_BLAS_COMPLEX(C, c, S, s, cuComplex, float)
GPULAB_BLAS_COMPLEX(Z, z, D, d, cuDoubleComplex, double)
GPULAB_BLAS_GEMM(H, __half)

#undef GPULAB_BLAS_COMPLEX
#undef GPULAB_BLAS_REAL
#undef GPULAB_BLAS_TYPE
#undef GPULAB_BLAS_GEMM
#undef GPULAB_BLAS_FUNCTION

// Handles

#define GPULAB_WITH_HANDLE(statement)                                                            \
  if (!gpulab_sim::LibraryHandle::check(handle, __func__)) return CUBLAS_STATUS_NOT_INITIALIZED; \
  statement;                                                                                     \
  return CUBLAS_STATUS_SUCCESS

inline cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}
// As cuBLAS does, this waits for the device.
inline cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  GPULAB_WITH_HANDLE((cudaDeviceSynchronize(), delete handle));
}
inline cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version) {
  GPULAB_WITH_HANDLE(*version = CUBLAS_VERSION);
}
inline cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  GPULAB_WITH_HANDLE(handle->stream = stream);
}
inline cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  GPULAB_WITH_HANDLE(*stream = handle->stream);
}
inline cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  GPULAB_WITH_HANDLE(handle->pointerMode = mode);
}
inline cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  GPULAB_WITH_HANDLE(*mode = handle->pointerMode);
}
inline cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  GPULAB_WITH_HANDLE(handle->mathMode = mode);
}
inline cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  GPULAB_WITH_HANDLE(*mode = handle->mathMode);
}
inline cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t) { GPULAB_WITH_HANDLE(); }
inline cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t) { GPULAB_WITH_HANDLE(); }

#undef GPULAB_WITH_HANDLE

inline const char* cublasGetStatusName(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS           ? "CUBLAS_STATUS_SUCCESS"
         : status == CUBLAS_STATUS_NOT_INITIALIZED ? "CUBLAS_STATUS_NOT_INITIALIZED"
         : status == CUBLAS_STATUS_INVALID_VALUE   ? "CUBLAS_STATUS_INVALID_VALUE"
         : status == CUBLAS_STATUS_MAPPING_ERROR   ? "CUBLAS_STATUS_MAPPING_ERROR"
                                                   : "CUBLAS_STATUS_EXECUTION_FAILED";
}
inline const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

// Copies. A vector is a matrix with one row.

namespace gpulab_sim::blas {

inline cublasStatus_t copyMatrixAsync(int rows, int columns, int elementBytes, const void* from, int fromLeading,
                                      void* to, int toLeading, cudaStream_t stream) {
  if (rows < 0 || columns < 0 || elementBytes <= 0 || fromLeading <= 0 || toLeading <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const size_t bytes = elementBytes;
  const cudaError_t error = fromLeading == rows && toLeading == rows
                                ? cudaMemcpyAsync(to, from, bytes * rows * columns, cudaMemcpyDefault, stream)
                                : cudaMemcpy2DAsync(to, bytes * toLeading, from, bytes * fromLeading, bytes * rows,
                                                    columns, cudaMemcpyDefault, stream);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}
inline cublasStatus_t copyMatrix(int rows, int columns, int elementBytes, const void* from, int fromLeading, void* to,
                                 int toLeading) {
  const cublasStatus_t status = copyMatrixAsync(rows, columns, elementBytes, from, fromLeading, to, toLeading, nullptr);
  return cudaStreamSynchronize(nullptr) == cudaSuccess ? status : CUBLAS_STATUS_MAPPING_ERROR;
}
inline cublasStatus_t copyVectorAsync(int n, int elementBytes, const void* x, int incx, void* y, int incy,
                                      cudaStream_t stream) {
  return copyMatrixAsync(1, n, elementBytes, x, incx, y, incy, stream);
}
inline cublasStatus_t copyVector(int n, int elementBytes, const void* x, int incx, void* y, int incy) {
  return copyMatrix(1, n, elementBytes, x, incx, y, incy);
}

}  // namespace gpulab_sim::blas

inline auto &cublasSetMatrix = gpulab_sim::blas::copyMatrix, &cublasGetMatrix = gpulab_sim::blas::copyMatrix;
inline auto &cublasSetVector = gpulab_sim::blas::copyVector, &cublasGetVector = gpulab_sim::blas::copyVector;
inline auto &cublasSetMatrixAsync = gpulab_sim::blas::copyMatrixAsync,
            &cublasGetMatrixAsync = gpulab_sim::blas::copyMatrixAsync;
inline auto &cublasSetVectorAsync = gpulab_sim::blas::copyVectorAsync,
            &cublasGetVectorAsync = gpulab_sim::blas::copyVectorAsync;

// The names that the functions have in NVIDIA's library itself.
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
