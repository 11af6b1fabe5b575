#include "arithmetic/approximate.h"

#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

double toFixedPoint(double value, int fractionBits) {
  return std::trunc(value * powerOfTwo(fractionBits)) * powerOfTwo(-fractionBits);
}

// The angle becomes a number of turns in single precision, which is why the error grows with it.
double reducedAngle(float x) {
  constexpr auto turnsPerRadian = static_cast<float>(0.5 * M_1_PI);
  double turns = floatFormat.decode(floatFormat.encode(static_cast<double>(x) * turnsPerRadian, Rounding::towardZero));
  return 2 * M_PI * toFixedPoint(turns - std::trunc(turns), 25);
}

template <float (*function)(float)>
MaybeOperation decodeUnary(OpcodeText& opcode) {
  return lanewise(int{opcode.take("ftz")}, [](int flushes, float a) {
    return canonical(flushes != 0 ? flushSubnormal(function(flushSubnormal(a))) : function(a));
  });
}

template <float (*function)(float, float)>
MaybeOperation decodeBinary(OpcodeText& opcode) {
  return lanewise(int{opcode.take("ftz")}, [](int flushes, float a, float b) {
    return canonical(flushes != 0 ? flushSubnormal(function(flushSubnormal(a), flushSubnormal(b))) : function(a, b));
  });
}

float reciprocal(float x) { return 1 / x; }
float squareRoot(float x) { return std::sqrt(x); }
float reciprocalSquareRoot(float x) { return static_cast<float>(1 / std::sqrt(static_cast<double>(x))); }
float fullRangeQuotient(float a, float b) { return a / b; }

MaybeOperation decodeSingle(OpcodeText& opcode) {
  if (opcode.is("div") && opcode.take("full")) return decodeBinary<fullRangeQuotient>(opcode);
  if (!opcode.take("approx")) return std::nullopt;
  if (opcode.is("div")) return decodeBinary<approximateQuotient>(opcode);
  if (opcode.is("rcp")) return decodeUnary<reciprocal>(opcode);
  if (opcode.is("sqrt")) return decodeUnary<squareRoot>(opcode);
  if (opcode.is("rsqrt")) return decodeUnary<reciprocalSquareRoot>(opcode);
  if (opcode.is("sin")) return decodeUnary<approximateSine>(opcode);
  if (opcode.is("cos")) return decodeUnary<approximateCosine>(opcode);
  if (opcode.is("ex2")) return decodeUnary<approximateExp2>(opcode);
  if (opcode.is("lg2")) return decodeUnary<approximateLog2>(opcode);
  if (opcode.is("tanh")) return decodeUnary<approximateTanh>(opcode);
  return std::nullopt;
}

// The special function unit reads and writes only the upper 32 bits of a double.
double upperWord(double value) {
  return flushSubnormal(std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 32 << 32));
}

double coarseResult(double value) {
  return upperWord(std::isnan(value) ? std::bit_cast<double>(doubleFormat.canonicalNan()) : value);
}

MaybeOperation decodeDouble(OpcodeText& opcode) {
  if (!opcode.take("approx")) return std::nullopt;
  bool coarse = opcode.take("ftz");
  if (opcode.is("rcp") && coarse) return lanewise([](double a) { return coarseResult(1 / upperWord(a)); });
  if (!opcode.is("rsqrt")) return std::nullopt;
  if (coarse) return lanewise([](double a) { return coarseResult(1 / std::sqrt(upperWord(a))); });
  return lanewise([](double a) { return canonical(1 / std::sqrt(a), a); });
}

}  // namespace

float approximateSine(float x) { return static_cast<float>(toFixedPoint(std::sin(reducedAngle(x)), 24)); }

float approximateCosine(float x) { return static_cast<float>(toFixedPoint(std::cos(reducedAngle(x)), 24)); }

float approximateExp2(float x) { return static_cast<float>(std::exp2(toFixedPoint(x, 23))); }

float approximateLog2(float x) {
  return static_cast<float>(std::floor(std::log2(static_cast<double>(x)) * 0x1p23) * 0x1p-23);
}

float approximateTanh(float x) {
  constexpr FloatFormat seventeenBits{8, 16};
  if (std::abs(x) < std::numeric_limits<float>::min()) return x;
  return static_cast<float>(seventeenBits.decode(seventeenBits.encode(std::tanh(static_cast<double>(x)))));
}

// The reciprocal of a huge divisor is flushed to zero, and a subnormal divisor is scaled up first.
float approximateQuotient(float a, float b) {
  float scale = std::abs(b) < std::numeric_limits<float>::min() ? 0x1p24F : 1;
  return a * scale * flushSubnormal(1 / (b * scale));
}

MaybeOperation decodeApproximate(OpcodeText& opcode) {
  if (opcode.types[0] == Scalar::f32) return costing(decodeSingle(opcode), Unit::sfu, 1);
  if (opcode.types[0] == Scalar::f64) return costing(decodeDouble(opcode), Unit::sfu, 1);
  return std::nullopt;
}

}  // namespace gpulab::sim
