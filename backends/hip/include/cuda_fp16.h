// Drop-in for CUDA programs. The functions are templates, so that HIP's own is preferred where there is one.
#pragma once

#include <gpu/half.h>

#include "drop_in/atomics.h"

template <typename = void>
__device__ __half __hmin(__half a, __half b) {
  return __float2half(fminf(__half2float(a), __half2float(b)));
}
template <typename = void>
__device__ __half __hmax(__half a, __half b) {
  return __float2half(fmaxf(__half2float(a), __half2float(b)));
}
template <typename = void>
__device__ __half2 __hmin2(__half2 a, __half2 b) {
  return __halves2half2(__hmin(__low2half(a), __low2half(b)), __hmin(__high2half(a), __high2half(b)));
}
template <typename = void>
__device__ __half2 __hmax2(__half2 a, __half2 b) {
  return __halves2half2(__hmax(__low2half(a), __low2half(b)), __hmax(__high2half(a), __high2half(b)));
}

// CUDA's result is NaN if the sum is, so this is no fmaxf.
template <typename = void>
__device__ __half __hfma_relu(__half a, __half b, __half c) {
  __half sum = __hfma(a, b, c);
  return __half2float(sum) < 0 ? __float2half(0) : sum;
}
template <typename = void>
__device__ __half2 __hfma2_relu(__half2 a, __half2 b, __half2 c) {
  return __halves2half2(__hfma_relu(__low2half(a), __low2half(b), __low2half(c)),
                        __hfma_relu(__high2half(a), __high2half(b), __high2half(c)));
}

template <typename = void>
__device__ __half atomicAdd(__half* address, __half value) {
  return gpu::backend::updateAtomically(address, [=](__half old) { return __hadd(old, value); });
}
template <typename = void>
__device__ __half2 atomicAdd(__half2* address, __half2 value) {
  return gpu::backend::updateAtomically(address, [=](__half2 old) { return __hadd2(old, value); });
}
