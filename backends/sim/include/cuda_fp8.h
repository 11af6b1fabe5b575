// The 8-bit floating-point formats. They have conversions, and no arithmetic.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#define __CUDA_FP8_TYPES_EXIST__

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// E5M2 is the upper byte of a half. E4M3 has no infinity, and only 0x7f is NaN.
GPULAB_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value, __nv_saturation_t saturation,
                                                             __nv_fp8_interpretation_t format) {
  const int fractionBits = format == __NV_E4M3 ? 3 : 2, leastExponent = format == __NV_E4M3 ? -6 : -14;
  const unsigned largest = format == __NV_E4M3 ? 0x7e : 0x7b;
  if (value != value) return 0x7f;
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  const int ownExponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  const int exponent = ownExponent < leastExponent ? leastExponent : ownExponent;
  const int dropped = 52 - fractionBits + exponent - ownExponent;
  const unsigned long long significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
  // This rounds to nearest even. The leading bit, and any carry out of it, add into the exponent field.
  const unsigned long long units =
      dropped > 54 ? 0 : (significand + (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  unsigned magnitude = ((exponent - leastExponent) << fractionBits) + static_cast<unsigned>(units);
  if (magnitude > largest) magnitude = saturation == __NV_SATFINITE ? largest : largest + 1;
  return static_cast<__nv_fp8_storage_t>(magnitude | (bits >> 56 & 0x80));
}

GPULAB_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t format) {
  const unsigned magnitude = bits & 0x7f;
  if (magnitude > (format == __NV_E4M3 ? 0x7eU : 0x7cU)) return {0x7fff};
  if (format == __NV_E5M2) return {static_cast<unsigned short>(bits << 8)};
  const __half scaled = __half_raw{static_cast<unsigned short>((bits & 0x80) << 8 | magnitude << 7)};
  return {__half(256 * __half2float(scaled)).__x};
}

GPULAB_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, __nv_saturation_t saturation,
                                                            __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(value, saturation, format);
}
GPULAB_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw value, __nv_saturation_t saturation,
                                                              __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(__half2float(value), saturation, format);
}
GPULAB_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw value, __nv_saturation_t saturation,
                                                                  __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(__bfloat162float(value), saturation, format);
}
GPULAB_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 pair, __nv_saturation_t saturation,
                                                                 __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8(pair.x, saturation, format) | __nv_cvt_double_to_fp8(pair.y, saturation, format) << 8;
}
GPULAB_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(bits & 0xff, format).x, __nv_cvt_fp8_to_halfraw(bits >> 8, format).x};
}

namespace gpulab_sim {

template <__nv_fp8_interpretation_t Format>
struct Fp8 {
  __nv_fp8_storage_t __x;

  Fp8() = default;
  template <class Number>
  GPULAB_HOST_DEVICE explicit Fp8(Number value)
      : __x(__nv_cvt_double_to_fp8(static_cast<float>(value), __NV_SATFINITE, Format)) {}
  GPULAB_HOST_DEVICE explicit Fp8(double value) : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, Format)) {}

  template <class Number>
  GPULAB_HOST_DEVICE explicit operator Number() const {
    return static_cast<Number>(__half2float(__nv_cvt_fp8_to_halfraw(__x, Format)));
  }
};

template <__nv_fp8_interpretation_t Format>
struct Fp8Pair {
  __nv_fp8x2_storage_t __x;

  Fp8Pair() = default;
  GPULAB_HOST_DEVICE explicit Fp8Pair(float2 pair) : __x(__nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, Format)) {}
  GPULAB_HOST_DEVICE explicit Fp8Pair(__half2 pair) : Fp8Pair(__half22float2(pair)) {}
  GPULAB_HOST_DEVICE explicit Fp8Pair(__nv_bfloat162 pair) : Fp8Pair(__bfloat1622float2(pair)) {}

  GPULAB_HOST_DEVICE explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, Format); }
  GPULAB_HOST_DEVICE explicit operator float2() const {
    return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, Format));
  }
};

template <__nv_fp8_interpretation_t Format>
struct Fp8Quad {
  __nv_fp8x4_storage_t __x;

  Fp8Quad() = default;
  template <class Pair>
  GPULAB_HOST_DEVICE explicit Fp8Quad(Pair low, Pair high)
      : __x(Fp8Pair<Format>(low).__x | unsigned{Fp8Pair<Format>(high).__x} << 16) {}
  GPULAB_HOST_DEVICE explicit Fp8Quad(float4 values)
      : Fp8Quad(float2{values.x, values.y}, float2{values.z, values.w}) {}

  GPULAB_HOST_DEVICE explicit operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, Format));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, Format));
    return {low.x, low.y, high.x, high.y};
  }
};

}  // namespace gpulab_sim

using __nv_fp8_e4m3 = gpulab_sim::Fp8<__NV_E4M3>;
using __nv_fp8_e5m2 = gpulab_sim::Fp8<__NV_E5M2>;
using __nv_fp8x2_e4m3 = gpulab_sim::Fp8Pair<__NV_E4M3>;
using __nv_fp8x2_e5m2 = gpulab_sim::Fp8Pair<__NV_E5M2>;
using __nv_fp8x4_e4m3 = gpulab_sim::Fp8Quad<__NV_E4M3>;
using __nv_fp8x4_e5m2 = gpulab_sim::Fp8Quad<__NV_E5M2>;
