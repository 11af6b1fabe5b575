#include "arithmetic/approximate.h"

#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

template <float (*function)(float)>
MaybeOperation decodeUnary(OpcodeText& opcode) {
  if (!opcode.take("ftz")) return lanewise([](float a) { return canonical(function(a)); });
  return lanewise([](float a) { return canonical(flushSubnormal(function(flushSubnormal(a)))); });
}

template <float (*function)(float, float)>
MaybeOperation decodeBinary(OpcodeText& opcode) {
  if (!opcode.take("ftz")) return lanewise([](float a, float b) { return canonical(function(a, b)); });
  return lanewise(
      [](float a, float b) { return canonical(flushSubnormal(function(flushSubnormal(a), flushSubnormal(b)))); });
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

float approximateTanh(float x) {
  constexpr FloatFormat seventeenBits{8, 16};
  if (std::abs(x) < std::numeric_limits<float>::min()) return x;
  return static_cast<float>(seventeenBits.decode(seventeenBits.encode(std::tanh(static_cast<double>(x)))));
}

MaybeOperation decodeApproximate(OpcodeText& opcode) {
  if (opcode.types[0] == Scalar::f32) return costing(decodeSingle(opcode), Unit::sfu, 1);
  if (opcode.types[0] == Scalar::f64) return costing(decodeDouble(opcode), Unit::sfu, 1);
  return std::nullopt;
}

}  // namespace gpulab::sim
