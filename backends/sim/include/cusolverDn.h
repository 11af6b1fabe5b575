// cuSOLVER's dense routines: the LU, Cholesky and QR factorisations, and Hermitian eigenproblems. The arguments have
// the names that LAPACK gives them.
#pragma once

#include "cublas_v2.h"

#define CUSOLVER_COMMON_H_  // NVIDIA's helper_cuda.h looks for this.

enum cusolverStatus_t {
  CUSOLVER_STATUS_SUCCESS,
  CUSOLVER_STATUS_NOT_INITIALIZED,
  CUSOLVER_STATUS_ALLOC_FAILED,
  CUSOLVER_STATUS_INVALID_VALUE,
  CUSOLVER_STATUS_ARCH_MISMATCH,
  CUSOLVER_STATUS_MAPPING_ERROR,
  CUSOLVER_STATUS_EXECUTION_FAILED,
  CUSOLVER_STATUS_INTERNAL_ERROR,
  CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  CUSOLVER_STATUS_NOT_SUPPORTED,
  CUSOLVER_STATUS_ZERO_PIVOT,
  CUSOLVER_STATUS_INVALID_LICENSE,
};
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR };

struct cusolverDnContext : cublasContext {};
using cusolverDnHandle_t = cusolverDnContext*;

namespace gpulab_sim::solver {

template <class T>
BlasCall solverCall(cusolverDnHandle_t handle, const char* routine) {
  return {handle, std::string("cusolverDn") + "SDH CZ"[dataTypeOf<T>] + routine, dataTypeOf<T>};
}

inline cusolverStatus_t run(BlasCall& call, Routine routine, std::vector<ArrayOperand> inputs,
                            std::vector<ArrayOperand> outputs, int* info) {
  outputs.push_back(arrayOperand("devInfo", info, CUDA_R_32I, 1));
  const cublasStatus_t status = call.run(routine, std::move(inputs), std::move(outputs));
  return status == CUBLAS_STATUS_SUCCESS           ? CUSOLVER_STATUS_SUCCESS
         : status == CUBLAS_STATUS_NOT_INITIALIZED ? CUSOLVER_STATUS_NOT_INITIALIZED
         : status == CUBLAS_STATUS_INVALID_VALUE   ? CUSOLVER_STATUS_INVALID_VALUE
                                                   : CUSOLVER_STATUS_EXECUTION_FAILED;
}

// The simulator needs no work area, but a program expects to allocate one. The last argument gets its size.
inline constexpr auto bufferSize = [](auto... arguments) {
  *std::get<sizeof...(arguments) - 1>(std::tie(arguments...)) = 1;
  return CUSOLVER_STATUS_SUCCESS;
};

template <class T>
cusolverStatus_t getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T*, int* ipiv, int* info) {
  if (ipiv == nullptr) gpulabSimLacks("an LU factorisation without pivoting");
  BlasCall call = solverCall<T>(handle, "getrf");
  const ArrayOperand matrix = call.matrix("A", a, m, n, lda);
  return run(call, Routine::factorLu, {matrix}, {matrix, arrayOperand("devIpiv", ipiv, CUDA_R_32I, std::min(m, n))},
             info);
}

template <class T>
cusolverStatus_t getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* a, int lda,
                       const int* ipiv, T* b, int ldb, int* info) {
  BlasCall call = solverCall<T>(handle, "getrs");
  call.call.transposition = static_cast<Transposition>(trans);
  const ArrayOperand sides = call.matrix("B", b, n, nrhs, ldb);
  return run(call, Routine::solveLu,
             {call.matrix("A", a, n, n, lda), arrayOperand("devIpiv", ipiv, CUDA_R_32I, n), sides}, {sides}, info);
}

template <class T>
cusolverStatus_t potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a, int lda, T*, int, int* info) {
  BlasCall call = solverCall<T>(handle, "potrf");
  const ArrayOperand matrix = call.triangle("A", a, n, lda, uplo);
  return run(call, Routine::factorCholesky, {matrix}, {matrix}, info);
}

template <class T>
cusolverStatus_t potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, const T* a, int lda, T* b,
                       int ldb, int* info) {
  BlasCall call = solverCall<T>(handle, "potrs");
  const ArrayOperand sides = call.matrix("B", b, n, nrhs, ldb);
  return run(call, Routine::solveCholesky, {call.triangle("A", a, n, lda, uplo), sides}, {sides}, info);
}

template <class T>
cusolverStatus_t geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau, T*, int, int* info) {
  BlasCall call = solverCall<T>(handle, "geqrf");
  const ArrayOperand matrix = call.matrix("A", a, m, n, lda);
  return run(call, Routine::factorQr, {matrix}, {matrix, call.vector("TAU", tau, std::min(m, n), 1)}, info);
}

template <class T>
cusolverStatus_t ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,
                       const T* a, int lda, const T* tau, T* c, int ldc, T*, int, int* info) {
  BlasCall call = solverCall<T>(handle, std::is_class_v<T> ? "unmqr" : "ormqr");
  call.call.transposition = static_cast<Transposition>(trans);
  call.call.isOnRight = side == CUBLAS_SIDE_RIGHT;
  const ArrayOperand product = call.matrix("C", c, m, n, ldc);
  return run(call, Routine::multiplyByQ,
             {call.matrix("A", a, call.call.isOnRight ? n : m, k, lda), call.vector("tau", tau, k, 1), product},
             {product}, info);
}

template <class T, class Real>
cusolverStatus_t syevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a, int lda,
                       Real* w, T*, int, int* info) {
  BlasCall call = solverCall<T>(handle, std::is_class_v<T> ? "heevd" : "syevd");
  const ArrayOperand matrix = call.triangle("A", a, n, lda, uplo);
  return run(call, Routine::eigenvectors, {matrix},
             {jobz == CUSOLVER_EIG_MODE_VECTOR ? call.matrix("A", a, n, n, lda) : matrix,
              arrayOperand("W", w, dataTypeOf<Real>, n)},
             info);
}

}  // namespace gpulab_sim::solver

#define GPULAB_SOLVER_FUNCTION(name, ...)                          \
  inline auto& cusolverDn##name = gpulab_sim::solver::__VA_ARGS__; \
  inline auto& cusolverDn##name##_bufferSize = gpulab_sim::solver::bufferSize;
#define GPULAB_SOLVER_TYPE(L, T, Real, multiplication, eigenproblem) \
  GPULAB_SOLVER_FUNCTION(L##getrf, getrf<T>)                         \
  GPULAB_SOLVER_FUNCTION(L##getrs, getrs<T>)                         \
  GPULAB_SOLVER_FUNCTION(L##potrf, potrf<T>)                         \
  GPULAB_SOLVER_FUNCTION(L##potrs, potrs<T>)                         \
  GPULAB_SOLVER_FUNCTION(L##geqrf, geqrf<T>)                         \
  GPULAB_SOLVER_FUNCTION(L##multiplication, ormqr<T>)                \
  GPULAB_SOLVER_FUNCTION(L##eigenproblem, syevd<T, Real>)
GPULAB_SOLVER_TYPE(S, float, float, ormqr, syevd)
GPULAB_SOLVER_TYPE(D, double, double, ormqr, syevd)
GPULAB_SOLVER_TYPE(C, cuComplex, float, unmqr, heevd)
GPULAB_SOLVER_TYPE(Z, cuDoubleComplex, double, unmqr, heevd)
#undef GPULAB_SOLVER_TYPE
#undef GPULAB_SOLVER_FUNCTION

inline cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  *handle = new cusolverDnContext;
  return CUSOLVER_STATUS_SUCCESS;
}
inline cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  if (!gpulab_sim::LibraryHandle::check(handle, __func__)) return CUSOLVER_STATUS_NOT_INITIALIZED;
  cudaDeviceSynchronize();  // It does what cublasDestroy does.
  delete handle;
  return CUSOLVER_STATUS_SUCCESS;
}
inline cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  if (!gpulab_sim::LibraryHandle::check(handle, __func__)) return CUSOLVER_STATUS_NOT_INITIALIZED;
  handle->stream = stream;
  return CUSOLVER_STATUS_SUCCESS;
}
