// IEEE arithmetic in single and double precision.
#include <cfenv>

#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

using std::uint32_t;
using std::uint64_t;

struct FloatModifiers {
  Rounding rounding = Rounding::nearestEven;
  bool flushes = false;
  bool saturates = false;
  bool keepsNan = false;

  bool plain() const { return rounding == Rounding::nearestEven && !flushes && !saturates; }
};

template <class Real>
constexpr bool isSingle = std::is_same_v<Real, float>;

template <class Real>
using BitsOf = std::conditional_t<isSingle<Real>, uint32_t, uint64_t>;

// Each struct gives the host's operation, and the priority of the operands when a double NaN is propagated.
struct Add {
  static auto apply(auto a, auto b) { return a + b; }
  static double fixNan(double result, double a, double b) { return canonical(result, b, a); }
};
struct Subtract : Add {
  static auto apply(auto a, auto b) { return a - b; }
};
struct Multiply : Add {
  static auto apply(auto a, auto b) { return a * b; }
};
struct Divide {
  static auto apply(auto a, auto b) { return a / b; }
  static double fixNan(double result, double a, double b) { return canonical(result, a, b); }
};
struct MultiplyAdd {
  static auto apply(auto a, auto b, auto c) { return std::fma(a, b, c); }
  static double fixNan(double result, double a, double b, double c) { return canonical(result, b, c, a); }
};
struct Reciprocal {
  static auto apply(auto a) { return 1 / a; }
  static double fixNan(double result, double a) { return canonical(result, a); }
};
struct SquareRoot : Reciprocal {
  static auto apply(auto a) { return std::sqrt(a); }
};

template <class Kind, class Real, class... Operands>
Real exactly(Operands... operands) {
  if constexpr (isSingle<Real>) {
    return canonical(Kind::apply(operands...));
  } else {
    return Kind::fixNan(Kind::apply(operands...), operands...);
  }
}

// Tininess is detected after rounding. So a result is also flushed if it reaches the smallest normal number only
// because subnormals are rounded with less precision.
template <class Kind, class... Operands>
bool isTiny(double result, Operands... operands) {
  constexpr float smallestNormal = std::numeric_limits<float>::min();
  if (std::abs(result) != smallestNormal) return std::abs(result) < smallestNormal;
  return std::abs(static_cast<float>(2 * Kind::apply(static_cast<double>(operands)...))) < 2 * smallestNormal;
}

// The call through a volatile pointer keeps the compiler from moving arithmetic across the change of mode.
template <class Function>
void runInRoundingMode(void* const* operands, uint32_t variant) {
  constexpr int hostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const volatile LaneFunction run = runWithOptions<FloatModifiers, Function>;
  std::fesetround(hostModes[static_cast<int>(std::bit_cast<FloatModifiers>(variant).rounding)]);
  run(operands, variant);
  std::fesetround(FE_TONEAREST);
}

#ifndef FP_FAST_FMAF
// The product is exact in double, so only the sum is rounded twice. That matters only if the first rounding lands
// halfway between two floats, or if the result is subnormal. Those cases return NaN, so that the caller recomputes them
// with std::fma.
float multiplyAddThroughDouble(float a, float b, float c) {
  double sum = static_cast<double>(a) * b + c;
  auto bits = std::bit_cast<uint32_t>(static_cast<float>(sum));
  bool halfway = static_cast<uint32_t>(std::bit_cast<uint64_t>(sum)) << 3 == 0x80000000U;
  bool tiny = (bits & 0x7fffffffU) - 1 < 0x00800000U;
  return std::bit_cast<float>(bits | (0U - static_cast<uint32_t>(halfway | tiny)));
}
#endif

template <class Kind, class Real, class... Operands>
MaybeOperation decodePlain() {
  auto exactPath = [](Operands... operands) { return exactly<Kind, Real>(operands...); };
  if constexpr (!isSingle<Real>) {
    return lanewiseUnlessNan<Real>([](Operands... operands) { return Kind::apply(operands...); }, exactPath);
#ifndef FP_FAST_FMAF
  } else if constexpr (std::is_same_v<Kind, MultiplyAdd>) {
    if (hasWideVectors()) return lanewise(exactPath);
    return lanewiseUnlessNan<Real>([](float a, float b, float c) { return multiplyAddThroughDouble(a, b, c); },
                                   exactPath);
#endif
  } else {
    return lanewise(exactPath);
  }
}

template <class Kind, class Real, class... Operands>
MaybeOperation decodeRounded(OpcodeText& opcode) {
  FloatModifiers modifiers{.rounding = opcode.takeRounding().value_or(Rounding::nearestEven),
                           .flushes = isSingle<Real> && opcode.take("ftz"),
                           .saturates = isSingle<Real> && opcode.take("sat")};
  auto modified = [](FloatModifiers options, Operands... operands) {
    Real result = exactly<Kind, Real>((options.flushes ? flushSubnormal(operands) : operands)...);
    if (options.flushes && isTiny<Kind>(result, flushSubnormal(operands)...)) result = std::copysign(Real{0}, result);
    return options.saturates ? saturate(result) : result;
  };
  MaybeOperation operation = modifiers.plain()
                                 ? decodePlain<Kind, Real, Operands...>()
                                 : LaneLoop<Real, Operands...>::describe(runInRoundingMode<decltype(modified)>,
                                                                         std::bit_cast<uint32_t>(modifiers));
  return costing(std::move(operation), isSingle<Real> ? Unit::fp32 : Unit::fp64, sizeof...(Operands) == 3 ? 2 : 1);
}

// If only one operand is a NaN, the result is the other operand. -0 counts as less than +0.
template <class Real, bool Minimum>
Real extreme(Real a, Real b) {
  auto left = std::bit_cast<BitsOf<Real>>(a);
  auto right = std::bit_cast<BitsOf<Real>>(b);
  Real result = (Minimum ? a < b : a > b) ? a : b;
  result = a == b ? std::bit_cast<Real>(Minimum ? left | right : left & right) : result;
  result = std::isnan(b) ? a : result;
  if constexpr (isSingle<Real>) {
    return canonical(result);
  } else {
    return canonical(result, b);
  }
}

template <class Real, bool Minimum>
MaybeOperation decodeExtreme(OpcodeText& opcode) {
  if constexpr (isSingle<Real>) {
    FloatModifiers modifiers{.flushes = opcode.take("ftz"), .keepsNan = opcode.take("NaN")};
    if (modifiers.flushes || modifiers.keepsNan) {
      return lanewise(modifiers, [](FloatModifiers options, float a, float b) {
        float result = options.keepsNan && std::isunordered(a, b) ? canonical(NAN) : extreme<float, Minimum>(a, b);
        return options.flushes ? flushSubnormal(result) : result;
      });
    }
  }
  return lanewise([](Real a, Real b) { return extreme<Real, Minimum>(a, b); });
}

template <class Real, bool Negates>
MaybeOperation decodeSignChange(OpcodeText& opcode) {
  if constexpr (isSingle<Real>) {
    if (opcode.take("ftz"))
      return lanewise([](float a) { return canonical(flushSubnormal(Negates ? -a : std::abs(a))); });
    return lanewise([](float a) { return canonical(Negates ? -a : std::abs(a)); });
  } else {
    return lanewise([](double a) { return canonical(Negates ? -a : std::abs(a), a); });
  }
}

template <class Real>
MaybeOperation decodeFloatingOfType(OpcodeText& opcode) {
  if (opcode.is("add")) return decodeRounded<Add, Real, Real, Real>(opcode);
  if (opcode.is("sub")) return decodeRounded<Subtract, Real, Real, Real>(opcode);
  if (opcode.is("mul")) return decodeRounded<Multiply, Real, Real, Real>(opcode);
  if (opcode.is("div")) return decodeRounded<Divide, Real, Real, Real>(opcode);
  if (opcode.is("fma") || opcode.is("mad")) return decodeRounded<MultiplyAdd, Real, Real, Real, Real>(opcode);
  if (opcode.is("rcp")) return decodeRounded<Reciprocal, Real, Real>(opcode);
  if (opcode.is("sqrt")) return decodeRounded<SquareRoot, Real, Real>(opcode);
  if (opcode.is("min")) return decodeExtreme<Real, true>(opcode);
  if (opcode.is("max")) return decodeExtreme<Real, false>(opcode);
  if (opcode.is("neg")) return decodeSignChange<Real, true>(opcode);
  if (opcode.is("abs")) return decodeSignChange<Real, false>(opcode);
  if (opcode.is("copysign")) return lanewise([](Real sign, Real magnitude) { return std::copysign(magnitude, sign); });
  return std::nullopt;
}

}  // namespace

MaybeOperation decodeFloating(OpcodeText& opcode) {
  if (opcode.types[0] == Scalar::f32) return decodeFloatingOfType<float>(opcode);
  if (opcode.types[0] == Scalar::f64) return decodeFloatingOfType<double>(opcode);
  return std::nullopt;
}

}  // namespace gpulab::sim
