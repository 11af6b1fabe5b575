// cuBLASLt: a GEMM that is described step by step, with a bias and an activation.
#pragma once

#include <cstring>
#include <map>

#include "cublas_api.h"

// Each bit is one step. BGRADA and BGRADB also sum A or B along k, into the bias.
enum cublasLtEpilogue_t {
  CUBLASLT_EPILOGUE_DEFAULT = 1,
  CUBLASLT_EPILOGUE_RELU = 2,
  CUBLASLT_EPILOGUE_BIAS = 4,
  CUBLASLT_EPILOGUE_RELU_BIAS = 2 | 4,
  CUBLASLT_EPILOGUE_GELU = 32,
  CUBLASLT_EPILOGUE_GELU_AUX = 32 | 128,
  CUBLASLT_EPILOGUE_GELU_BIAS = 32 | 4,
  CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 32 | 128 | 4,
  CUBLASLT_EPILOGUE_DGELU = 64 | 128,
  CUBLASLT_EPILOGUE_BGRADA = 256,
  CUBLASLT_EPILOGUE_BGRADB = 512,
};
enum cublasLtMatmulDescAttributes_t {
  CUBLASLT_MATMUL_DESC_COMPUTE_TYPE,
  CUBLASLT_MATMUL_DESC_SCALE_TYPE,
  CUBLASLT_MATMUL_DESC_POINTER_MODE,
  CUBLASLT_MATMUL_DESC_TRANSA,
  CUBLASLT_MATMUL_DESC_TRANSB,
  CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER,
  CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 26,
};
enum cublasLtMatrixLayoutAttribute_t {
  CUBLASLT_MATRIX_LAYOUT_TYPE,
  CUBLASLT_MATRIX_LAYOUT_ORDER,
  CUBLASLT_MATRIX_LAYOUT_ROWS,
  CUBLASLT_MATRIX_LAYOUT_COLS,
  CUBLASLT_MATRIX_LAYOUT_LD,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
};
enum cublasLtMatmulPreferenceAttributes_t {
  CUBLASLT_MATMUL_PREF_SEARCH_MODE,
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES
};
enum cublasLtOrder_t { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW };
enum cublasLtPointerMode_t { CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE };

struct cublasLtMatmulAlgo_t {
  std::uint64_t data[8];
};
struct cublasLtMatmulHeuristicResult_t {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
};

namespace gpulab_sim::blas {

template <class Attribute>
struct Description {
  std::map<Attribute, std::int64_t> values;

  template <class Value = std::int64_t>
  Value get(Attribute attribute, Value fallback = {}) const {
    return values.count(attribute) != 0 ? (Value)values.at(attribute) : fallback;
  }

  static cublasStatus_t set(Description* description, Attribute attribute, const void* value, size_t bytes) {
    if (description == nullptr || value == nullptr || (bytes != 4 && bytes != 8)) return CUBLAS_STATUS_INVALID_VALUE;
    std::memcpy(&(description->values[attribute] = 0), value, bytes);
    return CUBLAS_STATUS_SUCCESS;
  }

  static cublasStatus_t destroy(Description* description) {
    delete description;
    return CUBLAS_STATUS_SUCCESS;
  }
};

using Matmul = Description<cublasLtMatmulDescAttributes_t>;
using Layout = Description<cublasLtMatrixLayoutAttribute_t>;
using Preference = Description<cublasLtMatmulPreferenceAttributes_t>;

inline ArrayOperand laidOut(BlasCall& call, const char* name, const void* start, const Layout& layout) {
  call.type = layout.get<cudaDataType>(CUBLASLT_MATRIX_LAYOUT_TYPE);
  const bool isByRows = layout.get(CUBLASLT_MATRIX_LAYOUT_ORDER) == CUBLASLT_ORDER_ROW;
  ArrayOperand matrix = call.matrix(name, start, layout.get<int>(CUBLASLT_MATRIX_LAYOUT_ROWS),
                                    layout.get<int>(CUBLASLT_MATRIX_LAYOUT_COLS),
                                    layout.get<int>(CUBLASLT_MATRIX_LAYOUT_LD), isByRows ? CUBLAS_OP_T : CUBLAS_OP_N);
  matrix.batchStride = layout.get(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET);
  return matrix;
}

inline ArrayOperand biasOf(const Matmul& matmul, cudaDataType type, std::int64_t count) {
  ArrayOperand bias = arrayOperand("bias", matmul.get<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER),
                                   matmul.get(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, type), count);
  bias.batchStride = matmul.get(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE);
  return bias;
}

// The call's type is that of D.
inline cublasStatus_t multiplyWithEpilogue(BlasCall& call, const Matmul& matmul, std::vector<ArrayOperand> inputs,
                                           const ArrayOperand& result) {
  const auto epilogue = matmul.get<int>(CUBLASLT_MATMUL_DESC_EPILOGUE);
  const auto has = [&](cublasLtEpilogue_t step) { return (epilogue & step) == step; };
  ArrayOperand bias = biasOf(matmul, call.type, result.extent[0]), auxiliary = result;
  bias.extent[1] = result.extent[1];  // With a stride of 0, every column gets the same bias.
  auxiliary.name = "aux";
  auxiliary.start = matmul.get(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER);
  auxiliary.stride = {1, matmul.get(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD), 0};
  auxiliary.batchStride = matmul.get(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE);
  inputs.push_back(has(CUBLASLT_EPILOGUE_BIAS) ? bias : ArrayOperand());
  inputs.push_back(has(CUBLASLT_EPILOGUE_DGELU) ? auxiliary : ArrayOperand());
  call.call.activation = has(CUBLASLT_EPILOGUE_RELU)    ? Activation::relu
                         : has(CUBLASLT_EPILOGUE_GELU)  ? Activation::gelu
                         : has(CUBLASLT_EPILOGUE_DGELU) ? Activation::geluGradient
                                                        : Activation::none;
  const cublasStatus_t status = call.run(
      Routine::product, inputs, has(CUBLASLT_EPILOGUE_GELU_AUX) ? std::vector{result, auxiliary} : std::vector{result});
  if (status != CUBLAS_STATUS_SUCCESS || epilogue < CUBLASLT_EPILOGUE_BGRADA) return status;

  const ArrayOperand summed = has(CUBLASLT_EPILOGUE_BGRADA) ? inputs[1] : transposed(inputs[2]);
  ArrayOperand ones = constantOperand(1);
  ones.extent[0] = summed.extent[1];
  return call.multiply(constantOperand(1), summed, ones, constantOperand(0),
                       biasOf(matmul, call.type, summed.extent[0]));
}

}  // namespace gpulab_sim::blas

using cublasLtHandle_t = cublasHandle_t;
using cublasLtMatmulDesc_t = gpulab_sim::blas::Matmul*;
using cublasLtMatrixLayout_t = gpulab_sim::blas::Layout*;
using cublasLtMatmulPreference_t = gpulab_sim::blas::Preference*;

inline auto& cublasLtCreate = cublasCreate;
inline auto& cublasLtDestroy = cublasDestroy;
inline auto& cublasLtMatmulDescSetAttribute = gpulab_sim::blas::Matmul::set;
inline auto& cublasLtMatmulDescDestroy = gpulab_sim::blas::Matmul::destroy;
inline auto& cublasLtMatrixLayoutSetAttribute = gpulab_sim::blas::Layout::set;
inline auto& cublasLtMatrixLayoutDestroy = gpulab_sim::blas::Layout::destroy;
inline auto& cublasLtMatmulPreferenceSetAttribute = gpulab_sim::blas::Preference::set;
inline auto& cublasLtMatmulPreferenceDestroy = gpulab_sim::blas::Preference::destroy;

inline cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* matmul, cublasComputeType_t compute,
                                               cudaDataType scalars) {
  *matmul = new gpulab_sim::blas::Matmul{
      {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute}, {CUBLASLT_MATMUL_DESC_SCALE_TYPE, scalars}}};
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, std::int64_t rows,
                                                 std::int64_t columns, std::int64_t leading) {
  *layout = new gpulab_sim::blas::Layout{{{CUBLASLT_MATRIX_LAYOUT_TYPE, type},
                                          {CUBLASLT_MATRIX_LAYOUT_ROWS, rows},
                                          {CUBLASLT_MATRIX_LAYOUT_COLS, columns},
                                          {CUBLASLT_MATRIX_LAYOUT_LD, leading}}};
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  *preference = new gpulab_sim::blas::Preference;
  return CUBLAS_STATUS_SUCCESS;
}

// There is one algorithm.
inline cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t,
                                                     cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                                     cublasLtMatrixLayout_t, cublasLtMatmulPreference_t, int wanted,
                                                     cublasLtMatmulHeuristicResult_t* results, int* count) {
  if (wanted < 1) return CUBLAS_STATUS_INVALID_VALUE;
  results[0] = {{}, 0, CUBLAS_STATUS_SUCCESS, 1};
  *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void* alpha,
                                     const void* a, cublasLtMatrixLayout_t layoutA, const void* b,
                                     cublasLtMatrixLayout_t layoutB, const void* beta, const void* c,
                                     cublasLtMatrixLayout_t layoutC, void* d, cublasLtMatrixLayout_t layoutD,
                                     const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  using namespace gpulab_sim;
  if (!LibraryHandle::check(handle, __func__)) return CUBLAS_STATUS_NOT_INITIALIZED;
  cublasContext context;  // The stream and the pointer mode belong to this call alone.
  context.stream = stream;
  context.pointerMode = matmul->get<cublasPointerMode_t>(CUBLASLT_MATMUL_DESC_POINTER_MODE);
  BlasCall call(&context, __func__, matmul->get<cudaDataType>(CUBLASLT_MATMUL_DESC_SCALE_TYPE));
  const ArrayOperand productFactor = call.scalar("alpha", alpha), addendFactor = call.scalar("beta", beta);
  const ArrayOperand left = afterOperation(matmul->get<cublasOperation_t>(CUBLASLT_MATMUL_DESC_TRANSA),
                                           blas::laidOut(call, "A", a, *layoutA));
  const ArrayOperand right = afterOperation(matmul->get<cublasOperation_t>(CUBLASLT_MATMUL_DESC_TRANSB),
                                            blas::laidOut(call, "B", b, *layoutB));
  const ArrayOperand addend = blas::laidOut(call, "C", c, *layoutC), result = blas::laidOut(call, "D", d, *layoutD);
  if (left.extent[1] != right.extent[0] || left.extent[0] != result.extent[0] || right.extent[1] != result.extent[1] ||
      addend.extent != result.extent)
    return CUBLAS_STATUS_INVALID_VALUE;
  call.call.batch = layoutD->get<int>(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1);
  call.call.mayUseTensorCores =
      blas::ComputeType(matmul->get<cublasComputeType_t>(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE)).mayUseTensorCores;
  return blas::multiplyWithEpilogue(
      call, *matmul, {productFactor, scaledBy(0, left), scaledBy(0, right), addendFactor, scaledBy(3, addend)}, result);
}
