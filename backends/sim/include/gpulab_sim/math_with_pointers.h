// The libdevice functions that take a pointer, in terms of pure ones, so that their accesses are checked like any
// other. Part of math_library.h.
#pragma once

#include "attributes.h"

extern "C" {
// What frexp and remquo store: the simulator's additions to libdevice.
__device__ __attribute__((const)) int __nv_frexp_exponent(double x);
__device__ __attribute__((const)) int __nv_remquo_quotient(double x, double y);
}

namespace gpulab_sim {

#define GPULAB_SINE_AND_COSINE(name, Real, sineFunction, cosineFunction) \
  GPULAB_DEVICE void name(Real x, Real* sine, Real* cosine) {            \
    *sine = sineFunction(x);                                             \
    *cosine = cosineFunction(x);                                         \
  }
GPULAB_SINE_AND_COSINE(sinCos, float, __nv_sinf, __nv_cosf)
GPULAB_SINE_AND_COSINE(sinCos, double, __nv_sin, __nv_cos)
GPULAB_SINE_AND_COSINE(sinCosPi, float, __nv_sinpif, __nv_cospif)
GPULAB_SINE_AND_COSINE(sinCosPi, double, __nv_sinpi, __nv_cospi)
GPULAB_SINE_AND_COSINE(fastSinCos, float, __nv_fast_sinf, __nv_fast_cosf)
#undef GPULAB_SINE_AND_COSINE

// These four are exact or nearly so in double, which therefore serves for float too.
template <class Real>
GPULAB_DEVICE Real splitExponent(Real x, int* exponent) {
  int power = __nv_frexp_exponent(x);
  *exponent = power;
  return static_cast<Real>(__nv_ldexp(x, -power));
}

template <class Real>
GPULAB_DEVICE Real splitFraction(Real x, Real* whole) {
  double truncated = __nv_trunc(x);
  *whole = static_cast<Real>(truncated);
  return static_cast<Real>(__nv_copysign(__nv_isinfd(x) ? 0.0 : x - truncated, x));
}

template <class Real>
GPULAB_DEVICE Real remainderAndQuotient(Real x, Real y, int* quotient) {
  *quotient = __nv_remquo_quotient(x, y);
  return static_cast<Real>(__nv_remainder(x, y));
}

template <class Real>
GPULAB_DEVICE double euclideanNorm(int count, const Real* coordinates) {
  double length = 0;
  for (int i = 0; i < count; i++) length = __nv_hypot(length, coordinates[i]);
  return length;
}

}  // namespace gpulab_sim

#define __nv_sincos gpulab_sim::sinCos
#define __nv_sincosf gpulab_sim::sinCos
#define __nv_sincospi gpulab_sim::sinCosPi
#define __nv_sincospif gpulab_sim::sinCosPi
#define __nv_fast_sincosf gpulab_sim::fastSinCos
#define __nv_frexp gpulab_sim::splitExponent
#define __nv_frexpf gpulab_sim::splitExponent
#define __nv_modf gpulab_sim::splitFraction
#define __nv_modff gpulab_sim::splitFraction
#define __nv_remquo gpulab_sim::remainderAndQuotient
#define __nv_remquof gpulab_sim::remainderAndQuotient
#define __nv_norm gpulab_sim::euclideanNorm
#define __nv_normf gpulab_sim::euclideanNorm
#define __nv_rnorm(count, coordinates) (1 / gpulab_sim::euclideanNorm(count, coordinates))
#define __nv_rnormf __nv_rnorm
