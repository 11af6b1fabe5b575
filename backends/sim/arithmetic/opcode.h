// An instruction's opcode, split into its name, its types and its other modifiers.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "arithmetic/float_format.h"

namespace gpulab::sim {

// The untyped .b8 to .b64 count as unsigned.
enum class Scalar : std::uint8_t {
  pred,
  s8,
  u8,
  s16,
  u16,
  s32,
  u32,
  s64,
  u64,
  f16,
  f16x2,
  bf16,
  bf16x2,
  tf32,
  f32,
  f64
};

constexpr bool isInteger(Scalar type) { return type >= Scalar::s8 && type <= Scalar::u64; }
constexpr bool isNarrow(Scalar type) { return type >= Scalar::f16 && type <= Scalar::bf16x2; }
constexpr bool isPair(Scalar type) { return type == Scalar::f16x2 || type == Scalar::bf16x2; }
constexpr bool isSigned(Scalar type) {
  return type == Scalar::s8 || type == Scalar::s16 || type == Scalar::s32 || type == Scalar::s64;
}
int bitsOf(Scalar type);

// The format of a floating-point type, or of each half of a pair.
constexpr FloatFormat formatOf(Scalar type) {
  switch (type) {
    case Scalar::f16:
    case Scalar::f16x2: return halfFormat;
    case Scalar::bf16:
    case Scalar::bf16x2: return bfloatFormat;
    case Scalar::tf32: return tensorFloatFormat;
    case Scalar::f32: return floatFormat;
    default: return doubleFormat;
  }
}

// A decoder removes, with take(), each modifier that it implements. If one remains, the instruction is unsupported, so
// no modifier is silently ignored.
class OpcodeText {
 public:
  explicit OpcodeText(std::string_view text);

  bool is(std::string_view wanted, std::size_t typeCount = 1) const;
  bool take(std::string_view modifier);
  // The position in `choices` of the one that was there.
  std::optional<int> takeOneOf(std::initializer_list<std::string_view> choices);
  std::optional<Rounding> takeRounding();
  bool allTaken() const { return modifiers_.empty(); }

  std::string_view name;
  std::vector<Scalar> types;

 private:
  std::vector<std::string_view> modifiers_;
};

}  // namespace gpulab::sim
