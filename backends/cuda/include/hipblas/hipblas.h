// Drop-in: hipBLAS is cuBLAS.
#pragma once

#include <cublas_v2.h>
#include <hip/hip_runtime.h>

using hipblasHandle_t = cublasHandle_t;
using hipblasHalf = __half;
using hipblasComplex = cuComplex;
using hipblasDoubleComplex = cuDoubleComplex;
using hipDataType = cudaDataType;
using hipblasDatatype_t = cudaDataType;
using hipblasStatus_t = cublasStatus_t;
using hipblasOperation_t = cublasOperation_t;
using hipblasFillMode_t = cublasFillMode_t;
using hipblasDiagType_t = cublasDiagType_t;
using hipblasSideMode_t = cublasSideMode_t;
using hipblasPointerMode_t = cublasPointerMode_t;
using hipblasGemmAlgo_t = cublasGemmAlgo_t;
using hipblasComputeType_t = cublasComputeType_t;

#define GPU_BLAS_CONSTANT(name) inline constexpr auto HIPBLAS_##name = CUBLAS_##name;
GPU_BLAS_CONSTANT(STATUS_SUCCESS)
GPU_BLAS_CONSTANT(STATUS_NOT_INITIALIZED)
GPU_BLAS_CONSTANT(STATUS_ALLOC_FAILED)
GPU_BLAS_CONSTANT(STATUS_INVALID_VALUE)
GPU_BLAS_CONSTANT(STATUS_ARCH_MISMATCH)
GPU_BLAS_CONSTANT(STATUS_MAPPING_ERROR)
GPU_BLAS_CONSTANT(STATUS_EXECUTION_FAILED)
GPU_BLAS_CONSTANT(STATUS_INTERNAL_ERROR)
GPU_BLAS_CONSTANT(STATUS_NOT_SUPPORTED)
GPU_BLAS_CONSTANT(OP_N)
GPU_BLAS_CONSTANT(OP_T)
GPU_BLAS_CONSTANT(OP_C)
GPU_BLAS_CONSTANT(FILL_MODE_LOWER)
GPU_BLAS_CONSTANT(FILL_MODE_UPPER)
GPU_BLAS_CONSTANT(DIAG_NON_UNIT)
GPU_BLAS_CONSTANT(DIAG_UNIT)
GPU_BLAS_CONSTANT(SIDE_LEFT)
GPU_BLAS_CONSTANT(SIDE_RIGHT)
GPU_BLAS_CONSTANT(POINTER_MODE_HOST)
GPU_BLAS_CONSTANT(POINTER_MODE_DEVICE)
GPU_BLAS_CONSTANT(GEMM_DEFAULT)
GPU_BLAS_CONSTANT(COMPUTE_16F)
GPU_BLAS_CONSTANT(COMPUTE_32F)
GPU_BLAS_CONSTANT(COMPUTE_64F)
GPU_BLAS_CONSTANT(COMPUTE_32I)
#undef GPU_BLAS_CONSTANT

#define GPU_BLAS_TYPE(hipName, hipblasName, cudaName) inline constexpr auto hipName = cudaName, hipblasName = cudaName;
GPU_BLAS_TYPE(HIP_R_16F, HIPBLAS_R_16F, CUDA_R_16F)
GPU_BLAS_TYPE(HIP_R_16BF, HIPBLAS_R_16B, CUDA_R_16BF)
GPU_BLAS_TYPE(HIP_R_32F, HIPBLAS_R_32F, CUDA_R_32F)
GPU_BLAS_TYPE(HIP_R_64F, HIPBLAS_R_64F, CUDA_R_64F)
GPU_BLAS_TYPE(HIP_C_32F, HIPBLAS_C_32F, CUDA_C_32F)
GPU_BLAS_TYPE(HIP_C_64F, HIPBLAS_C_64F, CUDA_C_64F)
GPU_BLAS_TYPE(HIP_R_8I, HIPBLAS_R_8I, CUDA_R_8I)
GPU_BLAS_TYPE(HIP_R_32I, HIPBLAS_R_32I, CUDA_R_32I)
#undef GPU_BLAS_TYPE

#define hipblasCreate cublasCreate
#define hipblasDestroy cublasDestroy
#define hipblasSetStream cublasSetStream
#define hipblasGetStream cublasGetStream
#define hipblasSetPointerMode cublasSetPointerMode
#define hipblasGetPointerMode cublasGetPointerMode
#define hipblasSetVector cublasSetVector
#define hipblasGetVector cublasGetVector
#define hipblasSetMatrix cublasSetMatrix
#define hipblasGetMatrix cublasGetMatrix
#define hipblasSetVectorAsync cublasSetVectorAsync
#define hipblasGetVectorAsync cublasGetVectorAsync
#define hipblasSetMatrixAsync cublasSetMatrixAsync
#define hipblasGetMatrixAsync cublasGetMatrixAsync
#define hipblasGemmEx cublasGemmEx
#define hipblasGemmBatchedEx cublasGemmBatchedEx
#define hipblasGemmStridedBatchedEx cublasGemmStridedBatchedEx
#define hipblasHgemm cublasHgemm
#define hipblasHgemmBatched cublasHgemmBatched
#define hipblasHgemmStridedBatched cublasHgemmStridedBatched
#define hipblasStatusToString cublasGetStatusName

#define GPU_BLAS_FUNCTION(name) inline auto& hipblas##name = cublas##name;
#define GPU_BLAS_REAL(name) GPU_BLAS_FUNCTION(S##name) GPU_BLAS_FUNCTION(D##name)
#define GPU_BLAS_COMPLEX(name) GPU_BLAS_FUNCTION(C##name) GPU_BLAS_FUNCTION(Z##name)
#define GPU_BLAS_ALL(name) GPU_BLAS_REAL(name) GPU_BLAS_COMPLEX(name)
GPU_BLAS_ALL(scal)
GPU_BLAS_ALL(axpy)
GPU_BLAS_ALL(copy)
GPU_BLAS_ALL(swap)
GPU_BLAS_ALL(gemv)
GPU_BLAS_ALL(symv)
GPU_BLAS_ALL(syr)
GPU_BLAS_ALL(trmv)
GPU_BLAS_ALL(trsv)
GPU_BLAS_ALL(gemm)
GPU_BLAS_ALL(gemmBatched)
GPU_BLAS_ALL(gemmStridedBatched)
GPU_BLAS_ALL(geam)
GPU_BLAS_ALL(symm)
GPU_BLAS_ALL(syrk)
GPU_BLAS_ALL(trmm)
GPU_BLAS_ALL(trsm)
GPU_BLAS_REAL(dot)
GPU_BLAS_REAL(nrm2)
GPU_BLAS_REAL(asum)
GPU_BLAS_REAL(rot)
GPU_BLAS_REAL(ger)
GPU_BLAS_COMPLEX(dotu)
GPU_BLAS_COMPLEX(dotc)
GPU_BLAS_COMPLEX(geru)
GPU_BLAS_COMPLEX(gerc)
GPU_BLAS_FUNCTION(Isamax)
GPU_BLAS_FUNCTION(Idamax)
GPU_BLAS_FUNCTION(Isamin)
GPU_BLAS_FUNCTION(Idamin)
#undef GPU_BLAS_ALL
#undef GPU_BLAS_COMPLEX
#undef GPU_BLAS_REAL
#undef GPU_BLAS_FUNCTION
