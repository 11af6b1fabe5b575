// Random inputs. An element depends only on the seed and its index. So a device can generate a huge array, while the
// judge computes only the elements that it checks.
#pragma once

#include <cstdint>

namespace gpulab::harness {

// SplitMix64's output function.
constexpr std::uint64_t randomBits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// Equally likely values low, low + step, ... : `count` of them, at most 2^32.
struct Distribution {
  double low;
  float step;
  std::uint64_t count;
};

// Fractions from low up to, but not including, high.
constexpr Distribution between(double low, double high) {
  constexpr std::uint64_t count = 1 << 24;
  return {low, static_cast<float>((high - low) / count), count};
}

// Whole numbers from low to high, both included. As floats they add exactly, in any order, up to 2^24.
constexpr Distribution wholeNumbers(std::int64_t low, std::int64_t high) {
  return {static_cast<double>(low), 1, static_cast<std::uint64_t>(high - low) + 1};
}

struct Recipe {
  Distribution distribution;
  std::uint64_t seed;

  // Which of the distribution's values an element has.
  constexpr std::int64_t choiceAt(std::uint64_t index) const {
    return static_cast<std::int64_t>((randomBits(seed, index) >> 32) * distribution.count >> 32);
  }

  // The product is exact in double, so host and device agree whether or not they fuse the multiply and the add.
  constexpr double at(std::uint64_t index) const {
    return distribution.low + static_cast<double>(distribution.step) * static_cast<double>(choiceAt(index));
  }
};

}  // namespace gpulab::harness
