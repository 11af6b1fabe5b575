// Turns a function of one lane's values, written as a lambda with no captures, into an Operation.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "arithmetic/opcode.h"
#include "arithmetic/wide_vectors.h"

namespace gpulab::sim {

using MaybeOperation = std::optional<Operation>;

// An operand that is 0 or 1. It is not bool, which would stop the loops from vectorising well.
using Predicate = std::uint32_t;

template <class Value>
using Stored = std::conditional_t<sizeof(Value) < 4, std::uint32_t, Value>;

template <class Value>
constexpr ValueType valueTypeOf = std::is_same_v<Value, float>    ? ValueType::float32
                                  : std::is_same_v<Value, double> ? ValueType::float64
                                  : sizeof(Value) == 8            ? ValueType::bits64
                                                                  : ValueType::bits32;

ValueType valueTypeFor(Scalar type);

// Not inline, so that the hundreds of callers compile quickly.
MaybeOperation makeOperation(LaneFunction run, std::uint32_t variant, ValueType result,
                             std::initializer_list<ValueType> sources);
MaybeOperation costing(MaybeOperation operation, Unit unit, int flopsPerLane);

template <class Value>
Stored<Value>* lanesOf(void* operand) {
  return static_cast<Stored<Value>*>(__builtin_assume_aligned(operand, 32));
}

// The loop for a function of these operand types.
template <class Result, class... Sources>
struct LaneLoop {
  template <class Function>
  static void run(void* const* operands, Function function) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      loop(function, lanesOf<Result>(operands[0]), lanesOf<Sources>(operands[Index + 1])...);
    }
    (std::index_sequence_for<Sources...>{});
  }

  static MaybeOperation describe(LaneFunction function, std::uint32_t variant = 0) {
    return makeOperation(function, variant, valueTypeOf<Result>, {valueTypeOf<Sources>...});
  }

 private:
  template <class Function>
  static void loop(Function function, Stored<Result>* __restrict result, const Stored<Sources>* __restrict... sources) {
    for (int lane = 0; lane < laneGroup; lane++) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a narrow result is meant to be sign-extended.
      result[lane] = function(static_cast<Sources>(sources[lane])...);
    }
  }
};

template <class Function, class Result, class... Sources>
LaneLoop<Result, Sources...> plainLoop(Result (Function::*)(Sources...) const);
template <class Function>
using LoopOf = decltype(plainLoop(&Function::operator()));

template <class Function, class Result, class Options, class... Sources>
LaneLoop<Result, Sources...> loopAfterOptions(Result (Function::*)(Options, Sources...) const);
template <class Function>
using LoopWithOptionsOf = decltype(loopAfterOptions(&Function::operator()));

template <class Function>
void runPlain(void* const* operands, std::uint32_t /*variant*/) {
  LoopOf<Function>::run(operands, Function{});
}

template <class Function>
MaybeOperation lanewise(Function /*function*/) {
  return LoopOf<Function>::describe(fastest<runPlain<Function>>());
}

// The function's first parameter receives `options`. They are stored in Operation::variant, so they must be 4 bytes.
template <class Options, class Function>
void runWithOptions(void* const* operands, std::uint32_t variant) {
  auto options = std::bit_cast<Options>(variant);
  LoopWithOptionsOf<Function>::run(operands, [options](auto... sources) { return Function{}(options, sources...); });
}

template <class Options, class Function>
MaybeOperation lanewise(Options options, Function /*function*/) {
  return LoopWithOptionsOf<Function>::describe(runWithOptions<Options, Function>,
                                               std::bit_cast<std::uint32_t>(options));
}

template <class Real, class FastPath, class ExactPath>
void runUnlessNan(void* const* operands, std::uint32_t variant) {
  runPlain<FastPath>(operands, variant);
  const Real* results = lanesOf<Real>(operands[0]);
  // A float flag, since comparing doubles into an integer does not vectorise everywhere.
  using Flag = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  Flag anyNan = 0;
  for (int lane = 0; lane < laneGroup; lane++)
    anyNan |= std::bit_cast<Flag>(std::isnan(results[lane]) ? Real{1} : Real{0});
  const volatile LaneFunction exactPath = runPlain<ExactPath>;  // This keeps the rare path from being inlined.
  if (anyNan != 0) exactPath(operands, variant);
}

// Runs `exactPath` only when `fastPath` gave a NaN in some lane. So the common case is one loop with no branch.
template <class Real, class FastPath, class ExactPath>
MaybeOperation lanewiseUnlessNan(FastPath /*fastPath*/, ExactPath /*exactPath*/) {
  return LoopOf<FastPath>::describe(fastest<runUnlessNan<Real, FastPath, ExactPath>>());
}

// Calls `decode` with a value of the C++ type that matches a PTX integer type of 16 bits or more.
template <class Decode>
MaybeOperation forInteger(Scalar type, Decode decode) {
  switch (type) {
    case Scalar::s16: return decode(std::int16_t{});
    case Scalar::u16: return decode(std::uint16_t{});
    case Scalar::s32: return decode(std::int32_t{});
    case Scalar::u32: return decode(std::uint32_t{});
    case Scalar::s64: return decode(std::int64_t{});
    case Scalar::u64: return decode(std::uint64_t{});
    default: return std::nullopt;
  }
}

}  // namespace gpulab::sim
