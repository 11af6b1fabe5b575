// cuSPARSE: products of a CSR, CSC or COO matrix with a dense vector or matrix.
#pragma once

#include "gpulab_sim/blas_call.h"

#define CUSPARSEAPI  // NVIDIA's helper_cuda.h looks for this.

enum cusparseStatus_t {
  CUSPARSE_STATUS_SUCCESS,
  CUSPARSE_STATUS_NOT_INITIALIZED,
  CUSPARSE_STATUS_ALLOC_FAILED,
  CUSPARSE_STATUS_INVALID_VALUE,
  CUSPARSE_STATUS_ARCH_MISMATCH,
  CUSPARSE_STATUS_MAPPING_ERROR,
  CUSPARSE_STATUS_EXECUTION_FAILED,
  CUSPARSE_STATUS_INTERNAL_ERROR,
  CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  CUSPARSE_STATUS_ZERO_PIVOT,
  CUSPARSE_STATUS_NOT_SUPPORTED,
};
enum cusparseOperation_t {
  CUSPARSE_OPERATION_NON_TRANSPOSE,
  CUSPARSE_OPERATION_TRANSPOSE,
  CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
};
enum cusparsePointerMode_t { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE };
enum cusparseIndexBase_t { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE };
enum cusparseIndexType_t { CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I };
enum cusparseOrder_t { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW };
enum cusparseMatrixType_t {
  CUSPARSE_MATRIX_TYPE_GENERAL,
  CUSPARSE_MATRIX_TYPE_SYMMETRIC,
  CUSPARSE_MATRIX_TYPE_HERMITIAN,
  CUSPARSE_MATRIX_TYPE_TRIANGULAR
};
enum cusparseSpMVAlg_t {
  CUSPARSE_SPMV_ALG_DEFAULT,
  CUSPARSE_SPMV_COO_ALG1,
  CUSPARSE_SPMV_CSR_ALG1,
  CUSPARSE_SPMV_CSR_ALG2,
  CUSPARSE_SPMV_COO_ALG2
};
enum cusparseSpMMAlg_t { CUSPARSE_SPMM_ALG_DEFAULT, CUSPARSE_SPMM_CSR_ALG1 = 4, CUSPARSE_SPMM_CSR_ALG2 = 6 };

struct cusparseContext : cublasContext {};
struct cusparseMatDescr {
  cusparseMatrixType_t type;
  cusparseIndexBase_t base;
};
struct cusparseSpMatDescr {
  int64_t rows, columns;
  gpulab_sim::ArrayOperand outer, inner, values;  // The outer indices are those of columns if it is a CSC matrix.
  cusparseIndexBase_t base;
  bool isCompressed, isByColumns;
};
struct cusparseDnMatDescr {
  gpulab_sim::ArrayOperand values;
};
struct cusparseDnVecDescr : cusparseDnMatDescr {};

using cusparseHandle_t = cusparseContext*;
using cusparseMatDescr_t = cusparseMatDescr*;
using cusparseSpMatDescr_t = cusparseSpMatDescr*;
using cusparseDnMatDescr_t = cusparseDnMatDescr*;
using cusparseDnVecDescr_t = cusparseDnVecDescr*;

namespace gpulab_sim::sparse {

inline ArrayOperand indices(const char* name, const void* start, cusparseIndexType_t type, int64_t count) {
  ArrayOperand operand = arrayOperand(name, start, CUDA_R_32I, count);
  if (type == CUSPARSE_INDEX_64I) operand.type = ElementType::i64;
  return operand;
}

template <class Object>
cusparseStatus_t create(Object** handle, Object object) {
  *handle = new Object(std::move(object));
  return CUSPARSE_STATUS_SUCCESS;
}

template <class Object>
cusparseStatus_t destroy(Object* handle) {
  delete handle;
  return CUSPARSE_STATUS_SUCCESS;
}

// The simulator needs no work area, but a program expects to allocate one.
inline cusparseStatus_t workBytes(size_t* bytes) {
  *bytes = 4;
  return CUSPARSE_STATUS_SUCCESS;
}

inline cusparseStatus_t multiply(const char* function, cusparseHandle_t handle, cusparseOperation_t operation,
                                 const void* alpha, const cusparseSpMatDescr& a, const ArrayOperand& b,
                                 const void* beta, const ArrayOperand& c, cudaDataType type) {
  BlasCall call(handle, function, type);
  const bool isTransposed = operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
  call.requireEqual("rows of the dense input", b.extent[0], isTransposed ? a.rows : a.columns);
  call.requireEqual("rows of the result", c.extent[0], isTransposed ? a.columns : a.rows);
  call.requireEqual("columns of the result", c.extent[1], b.extent[1]);
  call.call.hasCompressedRows = a.isCompressed;
  call.call.firstIndex = a.base;
  call.call.transposition = isTransposed != a.isByColumns ? Transposition::plain : Transposition::none;
  ArrayOperand values = a.values;
  values.isConjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  const cublasStatus_t status = call.run(
      Routine::sparseProduct,
      {call.scalar("alpha", alpha), values, b, call.scalar("beta", beta), scaledBy(3, c), a.outer, a.inner}, {c});
  return status == CUBLAS_STATUS_SUCCESS           ? CUSPARSE_STATUS_SUCCESS
         : status == CUBLAS_STATUS_NOT_INITIALIZED ? CUSPARSE_STATUS_NOT_INITIALIZED
         : status == CUBLAS_STATUS_INVALID_VALUE   ? CUSPARSE_STATUS_INVALID_VALUE
                                                   : CUSPARSE_STATUS_EXECUTION_FAILED;
}

}  // namespace gpulab_sim::sparse

// Handles

#define GPULAB_WITH_HANDLE(statement)                                                              \
  if (!gpulab_sim::LibraryHandle::check(handle, __func__)) return CUSPARSE_STATUS_NOT_INITIALIZED; \
  statement;                                                                                       \
  return CUSPARSE_STATUS_SUCCESS

inline cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  *handle = new cusparseContext;
  return CUSPARSE_STATUS_SUCCESS;
}
inline cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) { GPULAB_WITH_HANDLE(delete handle); }
inline cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  GPULAB_WITH_HANDLE(handle->stream = stream);
}
inline cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  GPULAB_WITH_HANDLE(handle->pointerMode = static_cast<cublasPointerMode_t>(mode));
}

#undef GPULAB_WITH_HANDLE

inline const char* cusparseGetErrorString(cusparseStatus_t status) {
  return status == CUSPARSE_STATUS_SUCCESS           ? "success"
         : status == CUSPARSE_STATUS_NOT_INITIALIZED ? "initialization error"
         : status == CUSPARSE_STATUS_INVALID_VALUE   ? "invalid value"
                                                     : "execution failed";
}

// Descriptions of operands

inline cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* matrix) {
  return gpulab_sim::sparse::create(matrix, {});
}
inline cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t matrix, cusparseMatrixType_t type) {
  matrix->type = type;
  return CUSPARSE_STATUS_SUCCESS;
}
inline cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t matrix, cusparseIndexBase_t base) {
  matrix->base = base;
  return CUSPARSE_STATUS_SUCCESS;
}
inline cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t matrix) { return matrix->type; }
inline cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t matrix) { return matrix->base; }

inline cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                          void* offsets, void* columnIndices, void* values,
                                          cusparseIndexType_t offsetType, cusparseIndexType_t indexType,
                                          cusparseIndexBase_t base, cudaDataType type) {
  using namespace gpulab_sim;
  return sparse::create(matrix, {rows, columns, sparse::indices("csrRowOffsets", offsets, offsetType, rows + 1),
                                 sparse::indices("csrColInd", columnIndices, indexType, count),
                                 arrayOperand("csrValues", values, type, count), base, true, false});
}
inline cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                          void* offsets, void* rowIndices, void* values, cusparseIndexType_t offsetType,
                                          cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  using namespace gpulab_sim;
  return sparse::create(matrix, {rows, columns, sparse::indices("cscColOffsets", offsets, offsetType, columns + 1),
                                 sparse::indices("cscRowInd", rowIndices, indexType, count),
                                 arrayOperand("cscValues", values, type, count), base, true, true});
}
inline cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                          void* rowIndices, void* columnIndices, void* values,
                                          cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  using namespace gpulab_sim;
  return sparse::create(matrix, {rows, columns, sparse::indices("cooRowInd", rowIndices, indexType, count),
                                 sparse::indices("cooColInd", columnIndices, indexType, count),
                                 arrayOperand("cooValues", values, type, count), base, false, false});
}

inline cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, int64_t size, void* values,
                                            cudaDataType type) {
  return gpulab_sim::sparse::create(vector, {{gpulab_sim::arrayOperand("values", values, type, size)}});
}
inline cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values) {
  vector->values.start = reinterpret_cast<uint64_t>(values);
  return CUSPARSE_STATUS_SUCCESS;
}
inline cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns,
                                            int64_t leading, void* values, cudaDataType type, cusparseOrder_t order) {
  gpulab_sim::ArrayOperand operand = gpulab_sim::arrayOperand("values", values, type, rows);
  operand.extent[1] = columns;
  operand.stride = {order == CUSPARSE_ORDER_ROW ? leading : 1, order == CUSPARSE_ORDER_ROW ? 1 : leading, 0};
  const int64_t least = order == CUSPARSE_ORDER_ROW ? columns : rows;
  if (leading >= least) return gpulab_sim::sparse::create(matrix, {operand});
  gpulabSimRejectArgument(__func__, "leading", leading, least, false);
  return CUSPARSE_STATUS_INVALID_VALUE;
}

inline auto& cusparseDestroyMatDescr = gpulab_sim::sparse::destroy<cusparseMatDescr>;
inline auto& cusparseDestroySpMat = gpulab_sim::sparse::destroy<cusparseSpMatDescr>;
inline auto& cusparseDestroyDnVec = gpulab_sim::sparse::destroy<cusparseDnVecDescr>;
inline auto& cusparseDestroyDnMat = gpulab_sim::sparse::destroy<cusparseDnMatDescr>;

// Products

inline cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t, cusparseOperation_t, const void*,
                                                cusparseSpMatDescr_t, cusparseDnVecDescr_t, const void*,
                                                cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t, size_t* bytes) {
  return gpulab_sim::sparse::workBytes(bytes);
}
inline cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                     cusparseSpMatDescr_t a, cusparseDnVecDescr_t x, const void* beta,
                                     cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t, void*) {
  return gpulab_sim::sparse::multiply(__func__, handle, operation, alpha, *a, x->values, beta, y->values, type);
}

inline cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void*,
                                                cusparseSpMatDescr_t, cusparseDnMatDescr_t, const void*,
                                                cusparseDnMatDescr_t, cudaDataType, cusparseSpMMAlg_t, size_t* bytes) {
  return gpulab_sim::sparse::workBytes(bytes);
}
inline cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t operationA,
                                     cusparseOperation_t operationB, const void* alpha, cusparseSpMatDescr_t a,
                                     cusparseDnMatDescr_t b, const void* beta, cusparseDnMatDescr_t c,
                                     cudaDataType type, cusparseSpMMAlg_t, void*) {
  return gpulab_sim::sparse::multiply(__func__, handle, operationA, alpha, *a,
                                      gpulab_sim::afterOperation(static_cast<cublasOperation_t>(operationB), b->values),
                                      beta, c->values, type);
}
