#pragma once

#include <gpu/runtime.h>
#include <hip/hip_bfloat16.h>

#include <type_traits>

// hip_bfloat16 is the one bfloat16 type that every ROCm has. Unlike CUDA's, it does not convert from float implicitly.
struct gpuBfloat16 : hip_bfloat16 {
  gpuBfloat16() = default;
  __host__ __device__ gpuBfloat16(hip_bfloat16 value) : hip_bfloat16(value) {}
  __host__ __device__ gpuBfloat16(float value) : hip_bfloat16(value) {}
};

// The operators of hip_bfloat16 would return that type. These are templates, so that no number converts to an operand.
namespace gpu::backend {
template <typename T>
using IfBfloat16 = std::enable_if_t<std::is_same_v<T, gpuBfloat16>, T>;
}  // namespace gpu::backend
#define GPU_OPERATOR(symbol)                                                  \
  template <typename T>                                                       \
  __host__ __device__ gpu::backend::IfBfloat16<T> operator symbol(T a, T b) { \
    return float(a) symbol float(b);                                          \
  }                                                                           \
  template <typename T>                                                       \
  __host__ __device__ gpuBfloat16& operator symbol##=(gpuBfloat16& a, T b) {  \
    return a = a symbol gpuBfloat16(float(b));                                \
  }
GPU_OPERATOR(+)
GPU_OPERATOR(-)
GPU_OPERATOR(*)
GPU_OPERATOR(/)
#undef GPU_OPERATOR

template <typename T>
__host__ __device__ gpu::backend::IfBfloat16<T> operator-(T a) {
  return -float(a);
}
