// A model of the special function unit (SFU). Its results are not bit-exact, but it loses accuracy for the same inputs
// as the hardware, and by about as much. The unit works in fixed point, so its errors are absolute and not relative.
#pragma once

#include "arithmetic/elementary.h"
#include "arithmetic/float_format.h"

namespace gpulab::sim {

inline double toFixedPoint(double value, int fractionBits) {
  return std::trunc(value * powerOfTwo(fractionBits)) * powerOfTwo(-fractionBits);
}

// The angle becomes a number of turns in single precision, which is why the error grows with it.
inline double reducedAngle(float x) {
  constexpr auto turnsPerRadian = static_cast<float>(0.5 * M_1_PI);
  const double turns = truncatedToFloat(static_cast<double>(x) * turnsPerRadian);
  return 2 * M_PI * toFixedPoint(turns - std::trunc(turns), 25);
}

inline float approximateSine(float x) { return static_cast<float>(toFixedPoint(elementary::sin(reducedAngle(x)), 24)); }
inline float approximateCosine(float x) {
  return static_cast<float>(toFixedPoint(elementary::cos(reducedAngle(x)), 24));
}
inline float approximateExp2(float x) { return static_cast<float>(elementary::exp2(toFixedPoint(x, 23))); }
inline float approximateLog2(float x) {
  const auto result = static_cast<float>(std::floor(elementary::log2(x) * 0x1p23) * 0x1p-23);
  return x == INFINITY ? x : result;
}
float approximateTanh(float x);

// The reciprocal of a huge divisor is flushed to zero, and a subnormal divisor is scaled up first.
inline float approximateQuotient(float a, float b) {
  const float scale = std::abs(b) < std::numeric_limits<float>::min() ? 0x1p24F : 1;
  return a * scale * flushSubnormal(1 / (b * scale));
}

}  // namespace gpulab::sim
