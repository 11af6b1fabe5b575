// BLAS levels 1 and 2: vectors, and a matrix with a vector. The arguments have the names that BLAS gives them.
#pragma once

#include "blas_call.h"

namespace gpulab_sim::blas {

template <class T, class Scalar = T>
cublasStatus_t scal(cublasHandle_t handle, int n, const Scalar* alpha, T* x, int incx) {
  BlasCall call = blasCall<T>(handle, "scal");
  const ArrayOperand vector = call.vector("x", x, incx > 0 ? n : 0, incx);
  return call.combine(call.scalar("alpha", alpha, dataTypeOf<Scalar>), vector, {}, {}, vector);
}

template <class T>
cublasStatus_t axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  BlasCall call = blasCall<T>(handle, "axpy");
  const ArrayOperand sum = call.vector("y", y, n, incy);
  return call.combine(call.scalar("alpha", alpha), call.vector("x", x, n, incx), constantOperand(1), sum, sum);
}

template <class T>
cublasStatus_t copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) {
  BlasCall call = blasCall<T>(handle, "copy");
  return call.combine(constantOperand(1), call.vector("x", x, n, incx), {}, {}, call.vector("y", y, n, incy));
}

template <class T>
cublasStatus_t swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) {
  BlasCall call = blasCall<T>(handle, "swap");
  const ArrayOperand first = call.vector("x", x, n, incx), second = call.vector("y", y, n, incy);
  return call.run(Routine::combination, {{}, first, constantOperand(1), second, constantOperand(1), {}},
                  {first, second});
}

template <class T>
cublasStatus_t rot(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const T* c, const T* s) {
  BlasCall call = blasCall<T>(handle, "rot");
  const ArrayOperand first = call.vector("x", x, n, incx), second = call.vector("y", y, n, incy);
  const ArrayOperand cosine = call.scalar("c", c), sine = call.scalar("s", s);
  ArrayOperand negatedSine = sine;
  negatedSine.isNegated = true;
  return call.run(Routine::combination, {cosine, first, sine, second, negatedSine, cosine}, {first, second});
}

template <class T, cublasOperation_t Operation = CUBLAS_OP_T>
cublasStatus_t dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result) {
  BlasCall call = blasCall<T>(handle, "dot");
  return call.multiply(constantOperand(1), afterOperation(Operation, call.vector("x", x, n, incx)),
                       call.vector("y", y, n, incy), constantOperand(0), call.result(result, call.type));
}

template <class T, class Result, Routine Reduction>
cublasStatus_t reduce(cublasHandle_t handle, int n, const T* x, int incx, Result* result) {
  constexpr const char* names[] = {"nrm2", "asum", "amax", "amin"};
  BlasCall call = blasCall<T>(handle, names[static_cast<int>(Reduction) - static_cast<int>(Routine::norm)]);
  return call.run(Reduction, {call.vector("x", x, incx > 0 ? n : 0, incx)}, {call.result(result, dataTypeOf<Result>)});
}

template <class T>
cublasStatus_t gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha, const T* a, int lda,
                    const T* x, int incx, const T* beta, T* y, int incy) {
  BlasCall call = blasCall<T>(handle, "gemv");
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  return call.multiply(call.scalar("alpha", alpha), call.matrix("A", a, m, n, lda, trans), call.vector("x", x, n, incx),
                       call.scalar("beta", beta), call.vector("y", y, m, incy));
}

template <class T>
cublasStatus_t symv(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* a, int lda,
                    const T* x, int incx, const T* beta, T* y, int incy) {
  BlasCall call = blasCall<T>(handle, "symv");
  return call.multiply(call.scalar("alpha", alpha), call.symmetric("A", a, n, lda, uplo), call.vector("x", x, n, incx),
                       call.scalar("beta", beta), call.vector("y", y, n, incy));
}

template <class T, cublasOperation_t Operation = CUBLAS_OP_T>
cublasStatus_t ger(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy,
                   T* a, int lda) {
  BlasCall call = blasCall<T>(handle, "ger");
  return call.multiply(call.scalar("alpha", alpha), call.vector("x", x, m, incx),
                       afterOperation(Operation, call.vector("y", y, n, incy)), constantOperand(1),
                       call.matrix("A", a, m, n, lda));
}

template <class T>
cublasStatus_t syr(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx, T* a,
                   int lda) {
  BlasCall call = blasCall<T>(handle, "syr");
  const ArrayOperand vector = call.vector("x", x, n, incx);
  return call.multiply(call.scalar("alpha", alpha), vector, transposed(vector), constantOperand(1),
                       call.triangle("A", a, n, lda, uplo));
}

template <class T, Routine Kind>
cublasStatus_t triangularWithVector(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                                    cublasDiagType_t diag, int n, const T* a, int lda, T* x, int incx) {
  BlasCall call = blasCall<T>(handle, Kind == Routine::product ? "trmv" : "trsv");
  const ArrayOperand matrix = afterOperation(trans, call.triangle("A", a, n, lda, uplo, diag)),
                     vector = call.vector("x", x, n, incx);
  if (Kind == Routine::solution) return call.run(Kind, {constantOperand(1), matrix, vector}, {vector});
  return call.multiply(constantOperand(1), matrix, vector, constantOperand(0), vector);
}

}  // namespace gpulab_sim::blas
