// Drop-in for CUDA programs. The arithmetic goes through float, which has so many more bits that the result is the
// same.
#pragma once

#include <gpu/plain/bfloat16_fma.h>

#include "cuda_fp16.h"

using __nv_bfloat16 = gpuBfloat16;
using nv_bfloat16 = gpuBfloat16;

struct alignas(4) __nv_bfloat162 {
  __nv_bfloat16 x, y;

  __nv_bfloat162() = default;
  __host__ __device__ __nv_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) : x(low), y(high) {}
};
using nv_bfloat162 = __nv_bfloat162;

// Macros, because newer ROCm has functions with these names and parameters that return another type.
#define __float2bfloat16(value) gpuFloatToBfloat16(value)
#define __float2bfloat16_rn(value) gpuFloatToBfloat16(value)
#define __bfloat162float(value) gpuBfloat16ToFloat(value)
#define __floats2bfloat162_rn(low, high) __nv_bfloat162(gpuFloatToBfloat16(low), gpuFloatToBfloat16(high))
#define __float2bfloat162_rn(value) __bfloat162bfloat162(gpuFloatToBfloat16(value))
#define __float22bfloat162_rn(...) gpu::backend::toBfloat162(__VA_ARGS__)
#define __ushort_as_bfloat16(bits) __builtin_bit_cast(__nv_bfloat16, static_cast<unsigned short>(bits))

#define GPU_BOTH_SIDES __host__ __device__ inline
namespace gpu::backend {
GPU_BOTH_SIDES __nv_bfloat162 toBfloat162(float2 pair) { return {pair.x, pair.y}; }
}  // namespace gpu::backend

GPU_BOTH_SIDES unsigned short __bfloat16_as_ushort(hip_bfloat16 value) { return value.data; }
GPU_BOTH_SIDES __nv_bfloat162 __bfloat162bfloat162(hip_bfloat16 value) { return {value, value}; }
GPU_BOTH_SIDES __nv_bfloat162 __halves2bfloat162(hip_bfloat16 low, hip_bfloat16 high) { return {low, high}; }
GPU_BOTH_SIDES __nv_bfloat162 make_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) { return {low, high}; }
GPU_BOTH_SIDES __nv_bfloat16 __low2bfloat16(__nv_bfloat162 pair) { return pair.x; }
GPU_BOTH_SIDES __nv_bfloat16 __high2bfloat16(__nv_bfloat162 pair) { return pair.y; }
GPU_BOTH_SIDES float __low2float(__nv_bfloat162 pair) { return pair.x; }
GPU_BOTH_SIDES float __high2float(__nv_bfloat162 pair) { return pair.y; }
GPU_BOTH_SIDES float2 __bfloat1622float2(__nv_bfloat162 pair) { return make_float2(pair.x, pair.y); }

// The parameters are hip_bfloat16, to which no number converts. So a call that is meant for __half stays unambiguous.
#define GPU_UNARY(name, pairName, result)                    \
  __device__ inline __nv_bfloat16 name(hip_bfloat16 value) { \
    float a = value;                                         \
    return result;                                           \
  }                                                          \
  __device__ inline __nv_bfloat162 pairName(__nv_bfloat162 a) { return {name(a.x), name(a.y)}; }
#define GPU_BINARY(name, pairName, result)                                        \
  __device__ inline __nv_bfloat16 name(hip_bfloat16 left, hip_bfloat16 right) {   \
    float a = left, b = right;                                                    \
    return result;                                                                \
  }                                                                               \
  __device__ inline __nv_bfloat162 pairName(__nv_bfloat162 a, __nv_bfloat162 b) { \
    return {name(a.x, b.x), name(a.y, b.y)};                                      \
  }
#define GPU_ARITHMETIC(name, pairName, symbol)                                                                    \
  GPU_BINARY(name, pairName, a symbol b)                                                                          \
  __device__ inline __nv_bfloat162 operator symbol(__nv_bfloat162 a, __nv_bfloat162 b) { return pairName(a, b); } \
  __device__ inline __nv_bfloat162& operator symbol##=(__nv_bfloat162& a, __nv_bfloat162 b) {                     \
    return a = pairName(a, b);                                                                                    \
  }
#define GPU_COMPARISON(name, result)                                   \
  __device__ inline bool name(hip_bfloat16 left, hip_bfloat16 right) { \
    float a = left, b = right;                                         \
    return result;                                                     \
  }
GPU_UNARY(__hneg, __hneg2, -a)
GPU_UNARY(__habs, __habs2, fabsf(a))
GPU_UNARY(hsqrt, h2sqrt, sqrtf(a))
GPU_UNARY(hrsqrt, h2rsqrt, rsqrtf(a))
GPU_UNARY(hexp, h2exp, expf(a))
GPU_UNARY(hlog, h2log, logf(a))
GPU_ARITHMETIC(__hadd, __hadd2, +)
GPU_ARITHMETIC(__hsub, __hsub2, -)
GPU_ARITHMETIC(__hmul, __hmul2, *)
GPU_ARITHMETIC(__hdiv, __h2div, /)
GPU_BINARY(__hmin, __hmin2, fminf(a, b))
GPU_BINARY(__hmax, __hmax2, fmaxf(a, b))
GPU_COMPARISON(__heq, a == b)
GPU_COMPARISON(__hne, __builtin_islessgreater(a, b))
GPU_COMPARISON(__hlt, a < b)
GPU_COMPARISON(__hle, a <= b)
GPU_COMPARISON(__hgt, a > b)
GPU_COMPARISON(__hge, a >= b)
#undef GPU_COMPARISON
#undef GPU_ARITHMETIC
#undef GPU_BINARY
#undef GPU_UNARY
#undef GPU_BOTH_SIDES

__device__ inline bool __hisnan(hip_bfloat16 value) { return isnan(static_cast<float>(value)); }
__device__ inline __nv_bfloat16 __hfma(hip_bfloat16 a, hip_bfloat16 b, hip_bfloat16 c) {
  return gpu::plain::multiplyAdd(a, b, c);
}
__device__ inline __nv_bfloat162 __hfma2(__nv_bfloat162 a, __nv_bfloat162 b, __nv_bfloat162 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

template <typename = void>
__device__ __nv_bfloat16 atomicAdd(__nv_bfloat16* address, __nv_bfloat16 value) {
  return gpu::backend::updateAtomically(address, [=](__nv_bfloat16 old) { return __hadd(old, value); });
}
template <typename = void>
__device__ __nv_bfloat162 atomicAdd(__nv_bfloat162* address, __nv_bfloat162 value) {
  return gpu::backend::updateAtomically(address, [=](__nv_bfloat162 old) { return old + value; });
}
