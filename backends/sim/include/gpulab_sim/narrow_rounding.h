// Conversions between double and the 16-bit floating-point formats, for host code.
#pragma once

namespace gpulab_sim {

enum class Rounding { rn, rz, rd, ru };

template <int FractionBits>
struct NarrowFormat {
  static constexpr int bias = (1 << (14 - FractionBits)) - 1;
  static constexpr unsigned signBit = 0x8000;
  static constexpr unsigned infinity = 0x7fff >> FractionBits << FractionBits;

  static float widen(unsigned short bits) {
    unsigned magnitude = bits & ~signBit;
    int exponent = static_cast<int>(magnitude >> FractionBits);
    unsigned significand = magnitude % (1U << FractionBits) + (exponent > 0 ? 1U << FractionBits : 0);
    float value =
        __builtin_ldexpf(static_cast<float>(significand), (exponent > 0 ? exponent : 1) - bias - FractionBits);
    if (magnitude >= infinity) value = magnitude == infinity ? __builtin_inff() : __builtin_nanf("");
    return (bits & signBit) != 0 ? -value : value;
  }

  static unsigned short narrow(long double value, Rounding rounding) {
    if (__builtin_isnan(value)) return 0x7fff;
    unsigned sign = __builtin_signbit(value) ? signBit : 0;
    if (__builtin_isinf(value)) return static_cast<unsigned short>(sign | infinity);

    int exponent = __builtin_ilogbl(value);
    if (exponent < 1 - bias) exponent = 1 - bias;
    long double units = __builtin_ldexpl(__builtin_fabsl(value), FractionBits - exponent);
    bool awayFromZero = rounding == (sign != 0 ? Rounding::rd : Rounding::ru);
    bool towardZero = rounding != Rounding::rn && !awayFromZero;
    units = towardZero ? __builtin_floorl(units) : awayFromZero ? __builtin_ceill(units) : __builtin_rintl(units);

    // The significand's leading bit, and any carry out of it, add into the exponent field.
    unsigned magnitude = (static_cast<unsigned>(exponent + bias - 1) << FractionBits) + static_cast<unsigned>(units);
    if (magnitude >= infinity) magnitude = towardZero ? infinity - 1 : infinity;
    return static_cast<unsigned short>(sign | magnitude);
  }
};

}  // namespace gpulab_sim
