// Conversions between float and the 16-bit formats, with rounding to nearest even. They have no branches, so a loop
// over the lanes vectorises.
#pragma once

#include <algorithm>

#include "arithmetic/float_format.h"

namespace gpulab::sim {

constexpr std::uint32_t narrowNan = 0x7fff;

// Rounds to nearest even by adding just under half a unit, and the last kept bit, before dropping the low bits.
inline std::uint32_t dropBits(std::uint32_t bits, int count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// The same as `?:`. The compiler turns a chain of those into branches, which do not vectorise.
inline std::uint32_t choose(bool condition, std::uint32_t chosen, std::uint32_t otherwise) {
  return otherwise ^ ((chosen ^ otherwise) & (0U - static_cast<std::uint32_t>(condition)));
}

// widen() ignores the upper half of its word.
struct Half {
  static float widen(std::uint32_t bits) {
    const auto magnitude = static_cast<std::int32_t>(bits & 0x7fff);
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    const std::uint32_t normal = (magnitude << 13) + choose(magnitude == 0x7c00, 224U << 23, 112U << 23);
    const std::uint32_t number = choose(magnitude < 0x400, subnormal, normal) | (bits & 0x8000) << 16;
    return std::bit_cast<float>(choose(magnitude > 0x7c00, 0x7fffffff, number));
  }

  // For a subnormal result, adding 0.5 shifts the value into the low bits of the float, and rounds it.
  static std::uint32_t narrow(float value) {
    const auto subnormal = std::bit_cast<std::uint32_t>(std::abs(value) + 0.5F) - std::bit_cast<std::uint32_t>(0.5F);
    const std::uint32_t normal = dropBits(std::bit_cast<std::uint32_t>(std::abs(value)) - (112U << 23), 13);
    const std::uint32_t magnitude = choose(std::abs(value) < 0x1p-14F, subnormal, std::min(normal, 0x7c00U));
    return choose(std::isnan(value), narrowNan, magnitude | (std::bit_cast<std::uint32_t>(value) >> 16 & 0x8000));
  }
};

struct Bfloat {
  static float widen(std::uint32_t bits) { return std::bit_cast<float>(bits << 16); }
  static std::uint32_t narrow(float value) {
    return choose(std::isnan(value), narrowNan, dropBits(std::bit_cast<std::uint32_t>(value), 16));
  }
};

}  // namespace gpulab::sim
