// Drop-in: HIP's vectors have arithmetic operators, and CUDA's do not. These are templates, so overload resolution
// prefers a program's own operators.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

namespace gpu_drop_in {

template <class Type, class... Types>
constexpr bool isOneOf = (std::is_same_v<Type, Types> || ...);

template <class Type>
constexpr bool isVector = isOneOf<Type, int2, int3, int4, uint2, uint4, float2, float3, float4, double2, double3>;

template <class Left, class Right>
constexpr bool goTogether = isVector<Left> && (std::is_same_v<Left, Right> || std::is_arithmetic_v<Right>);

template <class Value>
__host__ __device__ auto component(const Value& value, int index) {
  if constexpr (isVector<Value>) {
    return (&value.x)[index];
  } else {
    return value;
  }
}

}  // namespace gpu_drop_in

#define GPU_VECTOR_OPERATOR(op)                                                                                      \
  template <class Vector, class Other, std::enable_if_t<gpu_drop_in::goTogether<Vector, Other>, int> = 0>            \
  __host__ __device__ Vector& operator op##=(Vector& left, const Other& right) {                                     \
    for (int i = 0; i < int(sizeof left / sizeof left.x); ++i) (&left.x)[i] op## = gpu_drop_in::component(right, i); \
    return left;                                                                                                     \
  }                                                                                                                  \
  template <class Vector, class Other, std::enable_if_t<gpu_drop_in::goTogether<Vector, Other>, int> = 0>            \
  __host__ __device__ Vector operator op(Vector left, const Other& right) {                                          \
    return left op## = right;                                                                                        \
  }                                                                                                                  \
  template <class Scalar, class Vector,                                                                              \
            std::enable_if_t<std::is_arithmetic_v<Scalar> && gpu_drop_in::isVector<Vector>, long> = 0>               \
  __host__ __device__ Vector operator op(Scalar left, Vector right) {                                                \
    for (int i = 0; i < int(sizeof right / sizeof right.x); ++i) (&right.x)[i] = left op(&right.x)[i];               \
    return right;                                                                                                    \
  }
GPU_VECTOR_OPERATOR(+)
GPU_VECTOR_OPERATOR(-)
GPU_VECTOR_OPERATOR(*)
GPU_VECTOR_OPERATOR(/)
#undef GPU_VECTOR_OPERATOR
