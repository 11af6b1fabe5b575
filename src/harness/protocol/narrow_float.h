// Half and bfloat16 with no vendor's header, so that the judge and every backend's worker round alike. Everything is
// constexpr, which lets kernels call it too.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace gpulab::harness {

template <int fractionBits>
struct NarrowFloat {
  static constexpr double epsilon = 1.0 / (1 << fractionBits);

  NarrowFloat() = default;

  // Rounds to the nearest value, ties to even.
  constexpr explicit NarrowFloat(double value) : bits(0) {
    std::uint64_t wide = 0;
    __builtin_memcpy(&wide, &value, sizeof wide);
    const std::uint64_t magnitude = wide << 1 >> 1;
    const std::uint64_t rounded = magnitude > wideInfinity ? infinity | smallestNormal / 2 : narrow(magnitude);
    bits = static_cast<std::uint16_t>(wide >> 63 << 15 | rounded);
  }

  constexpr operator double() const {  // NOLINT: implicit, since it is exact.
    const std::uint64_t magnitude = bits & 0x7fff;
    const bool isSubnormal = magnitude < smallestNormal;
    std::uint64_t wide = (magnitude << droppedBits) + ((biasChange + isSubnormal) << 52);
    if (magnitude >= infinity) wide |= wideInfinity;
    const double value = fromBits(wide) - (isSubnormal ? fromBits((biasChange + 1) << 52) : 0);
    return bits == magnitude ? value : -value;
  }

  std::uint16_t bits;

 private:
  static constexpr int droppedBits = 52 - fractionBits;
  static constexpr std::uint64_t smallestNormal = 1 << fractionBits;
  static constexpr std::uint64_t infinity = 0x8000 - smallestNormal;
  static constexpr std::uint64_t wideInfinity = std::uint64_t{0x7ff} << 52;
  static constexpr std::uint64_t biasChange = 1024 - (1 << (14 - fractionBits));

  static constexpr double fromBits(std::uint64_t wide) {
    double value = 0;
    __builtin_memcpy(&value, &wide, sizeof value);
    return value;
  }

  static constexpr std::uint64_t narrow(std::uint64_t magnitude) {
    const std::uint64_t exponent = magnitude >> 52;
    const std::uint64_t keptExponent = exponent > biasChange ? exponent : biasChange + 1;
    const std::uint64_t dropped = droppedBits + keptExponent - exponent;
    if (dropped > 53) return 0;
    const std::uint64_t significand = magnitude - ((exponent - 1) << 52);
    const std::uint64_t kept =
        (significand + (std::uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    // The leading bit, and any carry out of it, add into the exponent.
    const std::uint64_t rounded = ((keptExponent - biasChange - 1) << fractionBits) + kept;
    return rounded < infinity ? rounded : infinity;
  }
};

using Half = NarrowFloat<10>;
using Bfloat16 = NarrowFloat<7>;

template <typename T>
constexpr bool isNarrowFloat = std::is_base_of_v<Half, T> || std::is_base_of_v<Bfloat16, T>;

template <typename T>
constexpr bool isNumber = std::is_arithmetic_v<T> || isNarrowFloat<T>;

// The distance from 1 to the next number of the type.
template <typename T>
constexpr double epsilonOf() {
  if constexpr (isNarrowFloat<T>) {
    return T::epsilon;
  } else {
    return std::numeric_limits<T>::epsilon();
  }
}

}  // namespace gpulab::harness
