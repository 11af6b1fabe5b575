// Complex numbers as float2 and double2.
#pragma once

#include <math.h>

#include "gpulab_sim/language.h"

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

#define GPULAB_COMPLEX(Complex, Real, f)                                                                          \
  GPULAB_HOST_DEVICE Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }              \
  GPULAB_HOST_DEVICE Real cuCreal##f(Complex a) { return a.x; }                                                   \
  GPULAB_HOST_DEVICE Real cuCimag##f(Complex a) { return a.y; }                                                   \
  GPULAB_HOST_DEVICE Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                     \
  GPULAB_HOST_DEVICE Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                         \
  GPULAB_HOST_DEVICE Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                   \
  GPULAB_HOST_DEVICE Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                   \
  GPULAB_HOST_DEVICE Complex cuCmul##f(Complex a, Complex b) {                                                    \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                                        \
  }                                                                                                               \
  GPULAB_HOST_DEVICE Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); } \
  GPULAB_HOST_DEVICE Complex cuCdiv##f(Complex a, Complex b) {                                                    \
    /* Dividing by the length twice, not by its square, avoids overflow. */                                       \
    Real length = cuCabs##f(b);                                                                                   \
    Complex turned = cuCmul##f(a, {b.x / length, -b.y / length});                                                 \
    return {turned.x / length, turned.y / length};                                                                \
  }
GPULAB_COMPLEX(cuFloatComplex, float, f)
GPULAB_COMPLEX(cuDoubleComplex, double, )
#undef GPULAB_COMPLEX

GPULAB_HOST_DEVICE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
GPULAB_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
GPULAB_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y)};
}
