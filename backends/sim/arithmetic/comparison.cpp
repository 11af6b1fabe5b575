// Comparing and selecting.
#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

// A condition is the set of outcomes that satisfy it.
constexpr uint8_t less = 1;
constexpr uint8_t equal = 2;
constexpr uint8_t greater = 4;
constexpr uint8_t unordered = 8;

std::optional<uint8_t> takeCondition(OpcodeText& opcode) {
  // The order is such that a condition's position plus 1 is its set of outcomes.
  if (auto position = opcode.takeOneOf(
          {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"})) {
    return *position + 1;
  }
  constexpr uint8_t unsignedConditions[] = {less, less | equal, greater, greater | equal};
  if (auto position = opcode.takeOneOf({"lo", "ls", "hi", "hs"})) return unsignedConditions[*position];
  return std::nullopt;
}

template <class Value>
MaybeOperation decodeOrdered(uint8_t condition) {
  switch (condition) {
    case less: return lanewise([](Value a, Value b) -> Predicate { return a < b; });
    case equal: return lanewise([](Value a, Value b) -> Predicate { return a == b; });
    case less | equal: return lanewise([](Value a, Value b) -> Predicate { return a <= b; });
    case greater: return lanewise([](Value a, Value b) -> Predicate { return a > b; });
    case greater | equal: return lanewise([](Value a, Value b) -> Predicate { return a >= b; });
    default: break;
  }
  if (condition != (std::is_integral_v<Value> ? less | greater : less | greater | unordered)) return std::nullopt;
  return lanewise([](Value a, Value b) -> Predicate { return a != b; });
}

template <class Real>
MaybeOperation decodeRealTest(uint8_t condition) {
  switch (condition ^ unordered) {
    case less: return lanewise([](Real a, Real b) -> Predicate { return !(a >= b); });
    case less | equal: return lanewise([](Real a, Real b) -> Predicate { return !(a > b); });
    case greater: return lanewise([](Real a, Real b) -> Predicate { return !(a <= b); });
    case greater | equal: return lanewise([](Real a, Real b) -> Predicate { return !(a < b); });
    default: return decodeOrdered<Real>(condition);
  }
}

// The forms of setp that compilers emit all the time, each with a loop of its own.
MaybeOperation decodeCommonTest(Scalar type, uint8_t condition) {
  if (type == Scalar::f32) return decodeRealTest<float>(condition);
  if (type == Scalar::f64) return decodeRealTest<double>(condition);
  return forInteger(type, [&]<class Int>(Int) { return decodeOrdered<Int>(condition); });
}

enum class Combination : uint8_t { withAnd, withOr, withXor, none };

// Any other form of setp or set.
struct Test {
  Scalar type;
  Scalar result;
  uint8_t condition : 4;
  uint8_t flushes : 4;
  Combination combination;
};

template <class Value>
uint8_t outcomeOf(Value a, Value b) {
  return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

bool holds(Test test, uint64_t a, uint64_t b) {
  if (isInteger(test.type)) {
    int spare = 64 - bitsOf(test.type);
    uint64_t signFlip = isSigned(test.type) ? uint64_t{1} << 63 : 0;
    return (outcomeOf(a << spare ^ signFlip, b << spare ^ signFlip) & test.condition) != 0;
  }
  FloatFormat format = formatOf(test.type);
  auto read = [&](uint64_t bits) { return format.decode(test.flushes != 0 ? format.flushSubnormal(bits) : bits); };
  return (outcomeOf(read(a), read(b)) & test.condition) != 0;
}

uint32_t evaluate(Test test, uint64_t a, uint64_t b, bool other) {
  auto resultFor = [&](int shift, uint32_t whenTrue) {
    bool outcome = holds(test, a >> shift, b >> shift);
    if (test.combination == Combination::withAnd) outcome = outcome && other;
    if (test.combination == Combination::withOr) outcome = outcome || other;
    if (test.combination == Combination::withXor) outcome = outcome != other;
    return outcome ? whenTrue << shift : 0;
  };
  uint32_t whenTrue = test.result == Scalar::pred ? 1
                      : isInteger(test.result)    ? ~0U
                                                  : formatOf(test.result).encode(1.0);
  if (isPair(test.type)) return resultFor(0, whenTrue & 0xffff) | resultFor(16, whenTrue & 0xffff);
  return resultFor(0, whenTrue);
}

template <class Bits>
MaybeOperation decodeRareTest(Test test) {
  if (test.combination == Combination::none) {
    return lanewise(test, [](Test options, Bits a, Bits b) { return evaluate(options, a, b, false); });
  }
  return lanewise(test, [](Test options, Bits a, Bits b, Predicate c) { return evaluate(options, a, b, c != 0); });
}

MaybeOperation decodeTest(OpcodeText& opcode, Scalar result) {
  Scalar type = opcode.types.back();
  auto condition = takeCondition(opcode);
  if (!condition || (result == Scalar::pred && isPair(type))) return std::nullopt;
  auto combination = static_cast<Combination>(opcode.takeOneOf({"and", "or", "xor"}).value_or(3));
  bool flushes = opcode.take("ftz");
  if (result == Scalar::pred && combination == Combination::none && !flushes) {
    if (auto common = decodeCommonTest(type, *condition)) return common;
  }
  Test test{type, result, *condition, flushes, combination};
  MaybeOperation operation = bitsOf(type) == 64 ? decodeRareTest<uint64_t>(test) : decodeRareTest<uint32_t>(test);
  if (operation) operation->sources[0] = operation->sources[1] = valueTypeFor(type);
  return operation;
}

// Selecting moves bits, so one loop serves every type of a width.
template <class Decode>
MaybeOperation forSelected(Scalar type, Decode decode) {
  MaybeOperation operation = type == Scalar::s16  ? decode(std::int16_t{})
                             : bitsOf(type) == 16 ? decode(std::uint16_t{})
                             : bitsOf(type) == 64 ? decode(uint64_t{})
                                                  : decode(uint32_t{});
  if (operation) operation->results[0] = operation->sources[0] = operation->sources[1] = valueTypeFor(type);
  return operation;
}

template <class Bits>
MaybeOperation decodeSelectBySign(OpcodeText& opcode) {
  if (opcode.types[1] == Scalar::s32) return lanewise([](Bits a, Bits b, std::int32_t c) { return c >= 0 ? a : b; });
  if (opcode.take("ftz")) return lanewise([](Bits a, Bits b, float c) { return flushSubnormal(c) >= 0 ? a : b; });
  return lanewise([](Bits a, Bits b, float c) { return c >= 0 ? a : b; });
}

template <class Real>
MaybeOperation decodeClassTest(OpcodeText& opcode) {
  auto property = opcode.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!property) return std::nullopt;
  return lanewise(*property, [](int wanted, Real a) -> Predicate {
    bool subnormal = std::fpclassify(a) == FP_SUBNORMAL;
    // PTX counts zero as normal.
    const bool answers[] = {
        std::isfinite(a), std::isinf(a), !std::isnan(a), std::isnan(a), std::isfinite(a) && !subnormal, subnormal};
    return answers[wanted];
  });
}

}  // namespace

MaybeOperation decodeComparison(OpcodeText& opcode) {
  Scalar type = opcode.types[0];
  if (opcode.is("setp")) return decodeTest(opcode, Scalar::pred);
  if (opcode.is("set", 2) && (bitsOf(type) == 32 || isNarrow(type))) return decodeTest(opcode, type);
  if (opcode.is("selp")) {
    return forSelected(type, []<class Bits>(Bits) {
      return lanewise(
          [](Bits a, Bits b, Predicate c) -> Bits { return b ^ ((a ^ b) & (0 - static_cast<Bits>(c & 1))); });
    });
  }
  if (opcode.is("slct", 2))
    return forSelected(type, [&]<class Bits>(Bits) { return decodeSelectBySign<Bits>(opcode); });
  if (opcode.is("testp")) return type == Scalar::f32 ? decodeClassTest<float>(opcode) : decodeClassTest<double>(opcode);
  return std::nullopt;
}

}  // namespace gpulab::sim
