// Binary floating-point formats of any width, and rounding to them in software.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace gpulab::sim {

// The first four are in the order of PTX's .rn, .rz, .rm and .rp.
enum class Rounding : std::uint8_t { nearestEven, towardZero, down, up, nearestAway };

struct FloatFormat {
  int exponentBits;
  int fractionBits;

  constexpr int minExponent() const { return 2 - (1 << (exponentBits - 1)); }
  constexpr std::uint64_t signBit() const { return std::uint64_t{1} << (exponentBits + fractionBits); }
  constexpr std::uint64_t smallestNormal() const { return std::uint64_t{1} << fractionBits; }
  constexpr std::uint64_t infinity() const { return signBit() - smallestNormal(); }
  constexpr std::uint64_t canonicalNan() const { return signBit() - 1; }

  constexpr std::uint64_t flushSubnormal(std::uint64_t bits) const {
    return (bits & infinity()) == 0 ? bits & signBit() : bits;
  }

  // Exact, except that a NaN loses its payload.
  double decode(std::uint64_t bits) const;
  // A NaN becomes the canonical one.
  std::uint64_t encode(double value, Rounding rounding = Rounding::nearestEven) const;
  // Rounds significand * 2^exponent.
  std::uint64_t encode(bool negative, std::uint64_t significand, int exponent, Rounding rounding) const;
};

constexpr FloatFormat halfFormat{5, 10};
constexpr FloatFormat bfloatFormat{8, 7};
constexpr FloatFormat tensorFloatFormat{8, 10};
constexpr FloatFormat floatFormat{8, 23};
constexpr FloatFormat doubleFormat{11, 52};

// Host CPUs produce different NaN bits, so every result passes through one of these to get the GPU's bits.
inline float canonical(float value) { return std::isnan(value) ? std::bit_cast<float>(0x7fffffffU) : value; }

inline double quieted(double nan) { return std::bit_cast<double>(std::bit_cast<std::uint64_t>(nan) | 1ULL << 51); }

// In double precision the GPU propagates the first NaN among the operands, made quiet.
template <class... Operands>
double canonical(double value, Operands... operands) {
  if (!std::isnan(value)) return value;
  for (double operand : {static_cast<double>(operands)..., std::bit_cast<double>(0xfff8ULL << 48)}) {
    if (std::isnan(operand)) return quieted(operand);
  }
  return value;
}

template <class Real>
Real flushSubnormal(Real value) {
  return std::abs(value) < std::numeric_limits<Real>::min() ? std::copysign(Real{0}, value) : value;
}

// PTX's .sat: clamps to [0, 1], and turns NaN into 0.
template <class Real>
Real saturate(Real value) {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

// Rounds toward zero to the precision of a float, whatever the exponent is.
inline double truncatedToFloat(double value) {
  constexpr int droppedBits = doubleFormat.fractionBits - floatFormat.fractionBits;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> droppedBits << droppedBits);
}

// 2^exponent, for an exponent in double's normal range.
inline double powerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

}  // namespace gpulab::sim
