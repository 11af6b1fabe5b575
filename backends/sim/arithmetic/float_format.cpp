#include "arithmetic/float_format.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

constexpr std::uint64_t oneHalf = std::uint64_t{1} << 63;

// `remainder` is what lies below the last kept bit, as a fraction of that bit.
bool roundsAway(Rounding rounding, bool negative, bool odd, std::uint64_t remainder) {
  switch (rounding) {
    case Rounding::nearestEven: return remainder > oneHalf - static_cast<std::uint64_t>(odd);
    case Rounding::nearestAway: return remainder >= oneHalf;
    case Rounding::down: return negative && remainder != 0;
    case Rounding::up: return !negative && remainder != 0;
    default: return false;
  }
}

}  // namespace

double FloatFormat::decode(std::uint64_t bits) const {
  if (fractionBits == doubleFormat.fractionBits) return std::bit_cast<double>(bits);
  std::uint64_t magnitude = bits & (signBit() - 1);
  double value = 0;
  if (magnitude >= infinity()) {
    value = magnitude == infinity() ? INFINITY : NAN;
  } else if (magnitude < smallestNormal()) {
    value = static_cast<int>(magnitude) * powerOfTwo(minExponent() - fractionBits);
  } else {
    std::uint64_t biasChange = static_cast<std::uint64_t>(minExponent() - doubleFormat.minExponent()) << 52;
    value = std::bit_cast<double>((magnitude << (52 - fractionBits)) + biasChange);
  }
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | ((bits & signBit()) != 0 ? oneHalf : 0));
}

std::uint64_t FloatFormat::encode(double value, Rounding rounding) const {
  if (std::isnan(value)) return canonicalNan();
  bool negative = std::signbit(value);
  if (std::isinf(value)) return infinity() | (negative ? signBit() : 0);
  auto bits = std::bit_cast<std::uint64_t>(std::abs(value));
  int field = std::max(static_cast<int>(bits >> 52), 1);
  return encode(negative, bits - (static_cast<std::uint64_t>(field - 1) << 52), field - 1075, rounding);
}

std::uint64_t FloatFormat::encode(bool negative, std::uint64_t significand, int exponent, Rounding rounding) const {
  std::uint64_t sign = negative ? signBit() : 0;
  if (significand == 0) return sign;

  int leadingExponent = std::max(exponent + 63 - std::countl_zero(significand), minExponent());
  int dropped = leadingExponent - fractionBits - exponent;
  std::uint64_t kept = 0;
  std::uint64_t remainder = 1;
  if (dropped <= 0) {
    kept = significand << -dropped;
    remainder = 0;
  } else if (dropped <= 64) {
    kept = significand >> 1 >> (dropped - 1);
    remainder = significand << (64 - dropped);
  }
  kept += static_cast<std::uint64_t>(roundsAway(rounding, negative, (kept & 1) != 0, remainder));

  // The leading bit, and any carry out of it, add into the exponent field.
  std::uint64_t magnitude = (static_cast<std::uint64_t>(leadingExponent - minExponent()) << fractionBits) + kept;
  if (magnitude >= infinity()) magnitude = roundsAway(rounding, negative, true, oneHalf) ? infinity() : infinity() - 1;
  return sign | magnitude;
}

}  // namespace gpulab::sim
