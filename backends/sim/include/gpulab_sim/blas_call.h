// cuBLAS's types, and how one of its calls is put together.
#pragma once

#include <algorithm>

#include "../cuComplex.h"
#include "../cuda_bf16.h"
#include "../cuda_fp16.h"
#include "library_support.h"

enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16,
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER };
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasAtomicsMode_t { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED };
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99
};
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
};

struct cublasContext : gpulab_sim::LibraryHandle {
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
};
using cublasHandle_t = cublasContext*;

namespace gpulab_sim {

inline ArrayOperand transposed(ArrayOperand matrix) {
  std::swap(matrix.extent[0], matrix.extent[1]);
  std::swap(matrix.stride[0], matrix.stride[1]);
  if (matrix.triangle != Triangle::both)
    matrix.triangle = matrix.triangle == Triangle::lower ? Triangle::upper : Triangle::lower;
  return matrix;
}

inline ArrayOperand afterOperation(cublasOperation_t operation, ArrayOperand matrix) {
  matrix.isConjugated = operation == CUBLAS_OP_C;
  return operation == CUBLAS_OP_N ? matrix : transposed(matrix);
}

inline ArrayOperand scaledBy(int factor, ArrayOperand operand) {
  operand.factor = factor;
  return operand;
}

inline ArrayOperand hostScalar(const void* value, cudaDataType type) {
  const auto* floats = static_cast<const float*>(value);
  const auto* doubles = static_cast<const double*>(value);
  if (type == CUDA_R_16F) return constantOperand(__half2float(*static_cast<const __half*>(value)));
  if (type == CUDA_R_32I) return constantOperand(*static_cast<const int*>(value));
  if (type == CUDA_R_64F || type == CUDA_C_64F) return constantOperand(doubles[0], type == CUDA_C_64F ? doubles[1] : 0);
  return constantOperand(floats[0], type == CUDA_C_32F ? floats[1] : 0);
}

// It describes operands of one type, and checks their arguments. If any was wrong, the call is not made.
class BlasCall {
 public:
  BlasCall(cublasHandle_t handle, std::string name, cudaDataType type)
      : type(type), call{std::move(name)}, handle_(handle) {
    if (!LibraryHandle::check(handle, call.name)) status_ = CUBLAS_STATUS_NOT_INITIALIZED;
  }

  void requireAtLeast(const std::string& argument, long long value, long long least) {
    if (value >= least || status_ != CUBLAS_STATUS_SUCCESS) return;
    gpulabSimRejectArgument(call.name.c_str(), argument.c_str(), value, least, false);
    status_ = CUBLAS_STATUS_INVALID_VALUE;
  }

  void requireEqual(const char* argument, long long value, long long wanted) {
    if (value == wanted || status_ != CUBLAS_STATUS_SUCCESS) return;
    gpulabSimRejectArgument(call.name.c_str(), argument, value, wanted, true);
    status_ = CUBLAS_STATUS_INVALID_VALUE;
  }

  ArrayOperand scalar(const char* name, const void* value) { return scalar(name, value, type); }
  ArrayOperand scalar(const char* name, const void* value, cudaDataType scalarType) {
    requireAtLeast(name, value != nullptr, 1);
    if (status_ != CUBLAS_STATUS_SUCCESS) return {};
    return handle_->pointerMode == CUBLAS_POINTER_MODE_HOST ? hostScalar(value, scalarType)
                                                            : arrayOperand(name, value, scalarType, 1);
  }

  ArrayOperand result(void* value, cudaDataType resultType) const {
    ArrayOperand operand = arrayOperand("result", value, resultType, 1);
    operand.mayBePageable = status_ == CUBLAS_STATUS_SUCCESS && handle_->pointerMode == CUBLAS_POINTER_MODE_HOST;
    return operand;
  }

  // With a negative increment, a vector starts at its last element in memory.
  ArrayOperand vector(const char* name, const void* start, int count, int increment) const {
    ArrayOperand operand = arrayOperand(name, start, type, std::max(count, 0));
    operand.stride[0] = increment;
    if (increment < 0) operand.start -= (operand.extent[0] - 1) * increment * elementBytes(operand.type);
    return operand;
  }

  // `rows` and `columns` are those after the operation.
  ArrayOperand matrix(const char* name, const void* start, int rows, int columns, int leading,
                      cublasOperation_t operation = CUBLAS_OP_N) {
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    requireAtLeast(std::string("a size of ") + name, std::min(rows, columns), 0);
    requireAtLeast(std::string("ld") + static_cast<char>(name[0] | ' '), leading, std::max(rows, 1));
    ArrayOperand operand = arrayOperand(name, start, type, rows);
    operand.extent[1] = columns;
    operand.stride[1] = leading;
    return afterOperation(operation, operand);
  }

  ArrayOperand triangle(const char* name, const void* start, int side, int leading, cublasFillMode_t fill,
                        cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT) {
    ArrayOperand operand = matrix(name, start, side, side, leading);
    operand.triangle = fill == CUBLAS_FILL_MODE_LOWER ? Triangle::lower : Triangle::upper;
    operand.hasUnitDiagonal = diagonal == CUBLAS_DIAG_UNIT;
    return operand;
  }

  ArrayOperand symmetric(const char* name, const void* start, int side, int leading, cublasFillMode_t fill) {
    ArrayOperand operand = triangle(name, start, side, leading, fill);
    operand.isSymmetric = true;
    return operand;
  }

  cublasStatus_t run(Routine routine, std::vector<ArrayOperand> inputs, std::vector<ArrayOperand> outputs) {
    requireAtLeast("batchCount", call.batch, 0);
    if (status_ != CUBLAS_STATUS_SUCCESS || outputs[0].size() == 0 || call.batch == 0) return status_;
    call.routine = routine;
    call.inputs = std::move(inputs);
    call.outputs = std::move(outputs);
    call.mayUseTensorCores |=
        handle_->mathMode == CUBLAS_TF32_TENSOR_OP_MATH || handle_->mathMode == CUBLAS_TENSOR_OP_MATH;
    return handle_->queue(call) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
  }

  // C = alpha A B + beta C
  cublasStatus_t multiply(const ArrayOperand& alpha, const ArrayOperand& a, const ArrayOperand& b,
                          const ArrayOperand& beta, const ArrayOperand& c) {
    return run(Routine::product, {alpha, scaledBy(0, a), scaledBy(0, b), beta, scaledBy(3, c), {}, {}}, {c});
  }

  // sum = a x + b y
  cublasStatus_t combine(const ArrayOperand& a, const ArrayOperand& x, const ArrayOperand& b, const ArrayOperand& y,
                         const ArrayOperand& sum) {
    return run(Routine::combination, {a, scaledBy(0, x), b, scaledBy(2, y)}, {sum});
  }

  cudaDataType type;
  LibraryCall call;

 private:
  cublasHandle_t handle_;
  cublasStatus_t status_ = CUBLAS_STATUS_SUCCESS;
};

template <class Element>
BlasCall blasCall(cublasHandle_t handle, const char* routine) {
  return {handle, std::string("cublas") + "SDH CZ"[dataTypeOf<Element>] + routine, dataTypeOf<Element>};
}

}  // namespace gpulab_sim
