// Arithmetic on half and bfloat16, alone and in pairs. It is rounded once.
#include <functional>

#include "arithmetic/decoders.h"
#include "arithmetic/narrow_format.h"

namespace gpulab::sim {
namespace {

using std::uint32_t;

enum class Limit : std::uint8_t { none, saturate, relu };

struct NarrowModifiers {
  Scalar type;
  bool flushes;
  Limit limit;
  bool keepsNan;
};

template <class Function, class... Bits>
uint32_t applyToOne(NarrowModifiers modifiers, Function function, Bits... operands) {
  FloatFormat format = formatOf(modifiers.type);
  auto flushed = [&](std::uint64_t bits) { return modifiers.flushes ? format.flushSubnormal(bits) : bits; };
  double result = function(format.decode(flushed(operands))...);
  if (modifiers.limit == Limit::saturate) result = saturate(result);
  if (modifiers.limit == Limit::relu && result <= 0) result = 0;
  // Doubling shows whether the result would be subnormal if it were rounded to full precision.
  if (modifiers.flushes && format.encode(2 * std::abs(result)) < 2 * format.smallestNormal()) result *= 0;
  return static_cast<uint32_t>(format.encode(result));
}

template <class Function, class... Bits>
uint32_t apply(NarrowModifiers modifiers, Function function, Bits... operands) {
  uint32_t low = applyToOne(modifiers, function, operands...);
  return isPair(modifiers.type) ? applyToOne(modifiers, function, (operands >> 16)...) << 16 | low : low;
}

template <class Function>
MaybeOperation unary(NarrowModifiers modifiers, Function /*function*/) {
  return lanewise(modifiers, [](NarrowModifiers options, uint32_t a) { return apply(options, Function{}, a); });
}

template <class Function>
MaybeOperation binary(NarrowModifiers modifiers, Function /*function*/) {
  return lanewise(modifiers,
                  [](NarrowModifiers options, uint32_t a, uint32_t b) { return apply(options, Function{}, a, b); });
}

// Rounds to odd: an inexact sum gets an odd last bit, so that the second rounding cannot mistake it for a tie.
double multiplyAddToOdd(double a, double b, double c) {
  double product = a * b;
  double sum = product + c;
  double addendPart = sum - product;
  double error = (product - (sum - addendPart)) + (c - addendPart);
  if (error == 0 || !std::isfinite(sum) || (std::bit_cast<std::uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

struct MultiplyAddInDouble {
  uint32_t operator()(NarrowModifiers options, uint32_t a, uint32_t b, uint32_t c) const {
    return apply(options, multiplyAddToOdd, a, b, c);
  }
};

template <bool Minimum>
MaybeOperation decodeNarrowExtreme(NarrowModifiers modifiers) {
  return lanewise(modifiers, [](NarrowModifiers options, uint32_t left, uint32_t right) {
    auto extreme = [&](double a, double b) {
      if (std::isnan(a)) return options.keepsNan ? a : b;
      if (std::isnan(b)) return options.keepsNan ? b : a;
      return (a == b ? std::signbit(a) : a < b) == Minimum ? a : b;
    };
    return apply(options, extreme, left, right);
  });
}

// The same in float, whose range holds every product of halves. It gives NaN for a product of bfloats that does not
// fit.
float multiplyAddToOddFloat(float a, float b, float c) {
  const float product = a * b, sum = product + c, addendPart = sum - product;
  const float error = (product - (sum - addendPart)) + (c - addendPart);
  const auto bits = std::bit_cast<uint32_t>(sum);
  const uint32_t towardZero = bits - ((bits ^ std::bit_cast<uint32_t>(error)) >> 31);
  const bool fits = (std::abs(sum) < INFINITY) & ((std::abs(product) > 0x1p-100F) | (a == 0) | (b == 0));
  return std::bit_cast<float>(choose(fits, choose(error != 0, towardZero | 1, bits), ~0U));
}

// Float has more than twice the bits of these formats, so rounding twice gives the same as rounding once.
template <class Format, bool IsPair, class Function, class... Bits>
uint32_t applyInFloat(Function function, Bits... operands) {
  const uint32_t low = Format::narrow(function(Format::widen(operands)...));
  return IsPair ? Format::narrow(function(Format::widen(operands >> 16)...)) << 16 | low : low;
}

template <class Format, bool IsPair>
void multiplyAddInFloat(void* const* operands, uint32_t variant) {
  LaneLoop<uint32_t, uint32_t, uint32_t, uint32_t>::run(operands, [](uint32_t a, uint32_t b, uint32_t c) {
    return applyInFloat<Format, IsPair>([](float x, float y, float z) { return multiplyAddToOddFloat(x, y, z); }, a, b,
                                        c);
  });
  const uint32_t* results = lanesOf<uint32_t>(operands[0]);
  uint32_t anyNan = 0;
  for (int lane = 0; lane < laneGroup; lane++)
    anyNan |= ((results[lane] & 0xffff) == narrowNan) | (results[lane] >> 16 == narrowNan);
  const volatile LaneFunction exactPath = runWithOptions<NarrowModifiers, MultiplyAddInDouble>;
  if (anyNan != 0) exactPath(operands, variant);
}

// For an instruction with no modifiers.
template <class Format, bool IsPair>
MaybeOperation decodeInFloat(const OpcodeText& opcode, NarrowModifiers modifiers) {
  const auto binaryOf = []<class Function>(Function) {
    return lanewise([](uint32_t a, uint32_t b) { return applyInFloat<Format, IsPair>(Function{}, a, b); });
  };
  if (opcode.is("add")) return binaryOf(std::plus());
  if (opcode.is("sub")) return binaryOf(std::minus());
  if (opcode.is("mul")) return binaryOf(std::multiplies());
  if (!opcode.is("fma")) return std::nullopt;
  return LaneLoop<uint32_t, uint32_t, uint32_t, uint32_t>::describe(fastest<multiplyAddInFloat<Format, IsPair>>(),
                                                                    std::bit_cast<uint32_t>(modifiers));
}

MaybeOperation decodeNarrowRounded(const OpcodeText& opcode, NarrowModifiers modifiers) {
  if (!modifiers.flushes && modifiers.limit == Limit::none) {
    switch (modifiers.type) {
      case Scalar::f16: return decodeInFloat<Half, false>(opcode, modifiers);
      case Scalar::f16x2: return decodeInFloat<Half, true>(opcode, modifiers);
      case Scalar::bf16: return decodeInFloat<Bfloat, false>(opcode, modifiers);
      default: return decodeInFloat<Bfloat, true>(opcode, modifiers);
    }
  }
  if (opcode.is("add")) return binary(modifiers, [](double a, double b) { return a + b; });
  if (opcode.is("sub")) return binary(modifiers, [](double a, double b) { return a - b; });
  if (opcode.is("mul")) return binary(modifiers, [](double a, double b) { return a * b; });
  if (!opcode.is("fma")) return std::nullopt;
  return lanewise(modifiers, MultiplyAddInDouble());
}

}  // namespace

MaybeOperation decodeNarrow(OpcodeText& opcode) {
  Scalar type = opcode.types[0];
  if (!isNarrow(type)) return std::nullopt;
  opcode.take("noftz");  // Atomics write .noftz explicitly, although it is the default.
  NarrowModifiers modifiers{type, opcode.take("ftz"),
                            static_cast<Limit>(opcode.takeOneOf({"sat", "relu"}).value_or(-1) + 1), opcode.take("NaN")};
  int valuesPerLane = isPair(type) ? 2 : 1;

  if (opcode.is("min")) return decodeNarrowExtreme<true>(modifiers);
  if (opcode.is("max")) return decodeNarrowExtreme<false>(modifiers);
  if (opcode.is("neg")) return unary(modifiers, [](double a) { return -a; });
  if (opcode.is("abs")) return unary(modifiers, [](double a) { return std::abs(a); });
  if (opcode.is("ex2") && opcode.take("approx")) {
    return costing(unary(modifiers, [](double a) { return std::exp2(a); }), Unit::sfu, valuesPerLane);
  }
  if (opcode.is("tanh") && opcode.take("approx")) {
    return costing(unary(modifiers, [](double a) { return std::tanh(a); }), Unit::sfu, valuesPerLane);
  }
  opcode.take("rn");
  return costing(decodeNarrowRounded(opcode, modifiers), Unit::fp16, valuesPerLane * (opcode.is("fma") ? 2 : 1));
}

}  // namespace gpulab::sim
