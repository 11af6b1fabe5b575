// The common functions, for results that are rounded to single precision. They have no branches or tables, so a loop
// over the lanes vectorises, and they give the same bits on every host. Their relative error is below 1e-12. Each
// returns NaN for an argument that it leaves to the C library.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace gpulab::sim::elementary {

// Adding this to a small number rounds it to an integer, which is then in the low bits.
constexpr double roundingShift = 0x1.8p52;

// The sum of sign^i * x^i / (first + step * i)!, which is a Taylor series.
template <int Terms, int First, int Step, int Sign>
[[gnu::always_inline]] inline double factorialSeries(double x) {
  constexpr auto coefficients = [] {
    std::array<double, Terms> all{};
    double coefficient = 1;
    for (int term = 0, n = 0; term < Terms; ++term, coefficient *= Sign) {
      while (n < First + Step * term) coefficient /= ++n;
      all[term] = coefficient;
    }
    return all;
  }();
  double sum = coefficients[Terms - 1];
#pragma GCC unroll 16
  for (int term = Terms - 2; term >= 0; --term) sum = sum * x + coefficients[term];
  return sum;
}

[[gnu::always_inline]] inline double exp2(double x) {
  constexpr double beyondFloat = 200;
  x = x > beyondFloat ? beyondFloat : x;
  x = x < -beyondFloat ? -beyondFloat : x;
  const double shifted = x + roundingShift, fraction = x - (shifted - roundingShift);
  const auto scale = std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
  return scale * factorialSeries<11, 0, 1, 1>(fraction * std::numbers::ln2);
}

[[gnu::always_inline]] inline double exp(double x) { return exp2(x * std::numbers::log2e); }

// The argument is split into 2^exponent * m, with m near 1. Then ln(m) = 2 * atanh((m - 1) / (m + 1)).
[[gnu::always_inline]] inline double log2(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
  const std::uint64_t biased = (bits + one - std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto m = std::bit_cast<double>(bits - (biased << 52) + one);
  const double exponent =
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(roundingShift) + biased) - (roundingShift + 1023);
  const double ratio = (m - 1) / (m + 1);
  double sum = 0;
#pragma GCC unroll 16
  for (int power = 17; power >= 1; power -= 2) sum = sum * (ratio * ratio) + 1.0 / power;
  const double result = exponent + 2 * std::numbers::log2e * ratio * sum;
  return x == 0 ? -HUGE_VAL : (x > 0) & (x < HUGE_VAL) ? result : NAN;
}

[[gnu::always_inline]] inline double log(double x) { return log2(x) * std::numbers::ln2; }

[[gnu::always_inline]] inline double pow(double x, double y) {
  const double general = exp2(y * log2(x));
  return y == 2 ? x * x : x > 0 ? general : NAN;
}

// The sine of x plus so many quarter turns. Pi / 2 is split so that its first part times the count of turns is exact.
[[gnu::always_inline]] inline double shiftedSine(double x, int quarterTurns) {
  constexpr double halfPiHigh = 0x1.921fb544p0, halfPiLow = 0x1.0b4611a626331p-34;
  const double shifted = x * (2 / std::numbers::pi) + roundingShift, turns = shifted - roundingShift;
  const double rest = x - turns * halfPiHigh - turns * halfPiLow;
  const std::uint64_t quadrant = std::bit_cast<std::uint64_t>(shifted) + quarterTurns, isOdd = 0 - (quadrant & 1);
  const auto sine = std::bit_cast<std::uint64_t>(rest * factorialSeries<7, 1, 2, -1>(rest * rest));
  const auto cosine = std::bit_cast<std::uint64_t>(factorialSeries<8, 0, 2, -1>(rest * rest));
  const auto result = std::bit_cast<double>(((cosine & isOdd) | (sine & ~isOdd)) ^ (quadrant >> 1 << 63));
  return std::abs(x) < 1e5 ? result : NAN;
}

[[gnu::always_inline]] inline double sin(double x) { return shiftedSine(x, 0); }
[[gnu::always_inline]] inline double cos(double x) { return shiftedSine(x, 1); }

[[gnu::always_inline]] inline double tanh(double x) {
  const double power = exp(2 * x), general = (power - 1) / (power + 1);
  return std::abs(x) < 1e-3 ? x * (1 - x * x / 3) : general;
}

}  // namespace gpulab::sim::elementary
