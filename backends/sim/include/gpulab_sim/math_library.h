// The math library and its intrinsics. Clang's headers turn each function into a call to __nv_*, which the
// simulator's arithmetic library implements.
#pragma once

#include "attributes.h"

// The order matters.
// clang-format off
#include <__clang_cuda_math_forward_declares.h>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Declared pure, so that the optimised build keeps values in registers across a call, as nvcc does by inlining it.
#pragma push_macro("__device__")
#undef __device__
#define __device__ __attribute__((device, const, nothrow))
#include <__clang_cuda_libdevice_declares.h>

#undef __device__
#define __device__ __attribute__((device, nodebug))
#include "math_with_pointers.h"
// Clang's votes assume 32 lanes, and its min and max do not exist on the host: ours replace them.
#define __all __clangAll
#define __any __clangAny
#define __ballot __clangBallot
#include <__clang_cuda_device_functions.h>
#undef __all
#undef __any
#undef __ballot
#define min __clangMin
#define max __clangMax
#include <__clang_cuda_math.h>
#undef min
#undef max
#include <__clang_cuda_cmath.h>
#pragma pop_macro("__device__")
// clang-format on

#define GPULAB_MIN_MAX(Result, Left, Right)                                           \
  GPULAB_HOST_DEVICE Result min(Left a, Right b) {                                    \
    return __builtin_elementwise_min(static_cast<Result>(a), static_cast<Result>(b)); \
  }                                                                                   \
  GPULAB_HOST_DEVICE Result max(Left a, Right b) {                                    \
    return __builtin_elementwise_max(static_cast<Result>(a), static_cast<Result>(b)); \
  }
#define GPULAB_MIN_MAX_MIXED(Weaker, Stronger) \
  GPULAB_MIN_MAX(Weaker, Weaker, Weaker)       \
  GPULAB_MIN_MAX(Stronger, Stronger, Stronger) \
  GPULAB_MIN_MAX(Stronger, Weaker, Stronger)   \
  GPULAB_MIN_MAX(Stronger, Stronger, Weaker)
GPULAB_MIN_MAX_MIXED(int, unsigned)
GPULAB_MIN_MAX_MIXED(long, unsigned long)
GPULAB_MIN_MAX_MIXED(long long, unsigned long long)
GPULAB_MIN_MAX_MIXED(float, double)
#undef GPULAB_MIN_MAX_MIXED
#undef GPULAB_MIN_MAX

// The helper functions that multiplication and division of std::complex call. They need max, so they come after it.
#include <__clang_cuda_complex_builtins.h>

// The float overloads that clang leaves to the CUDA toolkit, and those of the functions that CUDA adds to <cmath>.
#define GPULAB_FLOAT_OVERLOAD(name) \
  GPULAB_DEVICE float name(float x) { return name##f(x); }
GPULAB_FLOAT_OVERLOAD(acosh)
GPULAB_FLOAT_OVERLOAD(asinh)
GPULAB_FLOAT_OVERLOAD(atanh)
GPULAB_FLOAT_OVERLOAD(cbrt)
GPULAB_FLOAT_OVERLOAD(erf)
GPULAB_FLOAT_OVERLOAD(erfc)
GPULAB_FLOAT_OVERLOAD(exp2)
GPULAB_FLOAT_OVERLOAD(expm1)
GPULAB_FLOAT_OVERLOAD(lgamma)
GPULAB_FLOAT_OVERLOAD(log1p)
GPULAB_FLOAT_OVERLOAD(log2)
GPULAB_FLOAT_OVERLOAD(logb)
GPULAB_FLOAT_OVERLOAD(nearbyint)
GPULAB_FLOAT_OVERLOAD(rint)
GPULAB_FLOAT_OVERLOAD(round)
GPULAB_FLOAT_OVERLOAD(tgamma)
GPULAB_FLOAT_OVERLOAD(trunc)
GPULAB_FLOAT_OVERLOAD(rsqrt)
GPULAB_FLOAT_OVERLOAD(rcbrt)
GPULAB_FLOAT_OVERLOAD(exp10)
GPULAB_FLOAT_OVERLOAD(sinpi)
GPULAB_FLOAT_OVERLOAD(cospi)
GPULAB_FLOAT_OVERLOAD(erfinv)
GPULAB_FLOAT_OVERLOAD(erfcinv)
GPULAB_FLOAT_OVERLOAD(erfcx)
GPULAB_FLOAT_OVERLOAD(normcdf)
GPULAB_FLOAT_OVERLOAD(normcdfinv)
#undef GPULAB_FLOAT_OVERLOAD
GPULAB_DEVICE float copysign(float x, float y) { return copysignf(x, y); }
GPULAB_DEVICE float fdim(float x, float y) { return fdimf(x, y); }
GPULAB_DEVICE float fmax(float x, float y) { return fmaxf(x, y); }
GPULAB_DEVICE float fmin(float x, float y) { return fminf(x, y); }
GPULAB_DEVICE float hypot(float x, float y) { return hypotf(x, y); }
GPULAB_DEVICE float nextafter(float x, float y) { return nextafterf(x, y); }
GPULAB_DEVICE float remainder(float x, float y) { return remainderf(x, y); }
GPULAB_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
GPULAB_DEVICE float scalbn(float x, int exponent) { return scalbnf(x, exponent); }
GPULAB_DEVICE float scalbln(float x, long exponent) { return scalblnf(x, exponent); }
GPULAB_DEVICE int ilogb(float x) { return ilogbf(x); }
GPULAB_DEVICE long lrint(float x) { return lrintf(x); }
GPULAB_DEVICE long lround(float x) { return lroundf(x); }
GPULAB_DEVICE long long llrint(float x) { return llrintf(x); }
GPULAB_DEVICE long long llround(float x) { return llroundf(x); }
GPULAB_DEVICE void sincos(float x, float* sine, float* cosine) { __nv_sincosf(x, sine, cosine); }
GPULAB_DEVICE void sincospi(float x, float* sine, float* cosine) { __nv_sincospif(x, sine, cosine); }

static GPULAB_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
static GPULAB_DEVICE double nan(const char*) { return __builtin_nan(""); }

GPULAB_DEVICE float __tanhf(float x) {
  float result;
  asm("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

// nvcc offers these on the host too. They are templates, so that the C library's own function is preferred if it
// exists.
#define GPULAB_HOST_MATH(name, expression) \
  template <class = void>                  \
  double name(double x) {                  \
    return expression;                     \
  }                                        \
  template <class = void>                  \
  float name##f(double x) {                \
    return static_cast<float>(expression); \
  }
GPULAB_HOST_MATH(rsqrt, 1 / __builtin_sqrt(x))
GPULAB_HOST_MATH(rcbrt, 1 / __builtin_cbrt(x))
GPULAB_HOST_MATH(sinpi, __builtin_sin(M_PI* __builtin_remainder(x, 2)))
GPULAB_HOST_MATH(cospi, __builtin_cos(M_PI* __builtin_remainder(x, 2)))
GPULAB_HOST_MATH(normcdf, __builtin_erfc(-x* M_SQRT1_2) / 2)
#undef GPULAB_HOST_MATH
