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
  Pred,
  S8,
  U8,
  S16,
  U16,
  S32,
  U32,
  S64,
  U64,
  F16,
  F16x2,
  Bf16,
  Bf16x2,
  Tf32,
  F32,
  F64
};

constexpr bool isInteger(Scalar type) { return type >= Scalar::S8 && type <= Scalar::U64; }
constexpr bool isNarrow(Scalar type) { return type >= Scalar::F16 && type <= Scalar::Bf16x2; }
constexpr bool isPair(Scalar type) { return type == Scalar::F16x2 || type == Scalar::Bf16x2; }
constexpr bool isSigned(Scalar type) {
  return type == Scalar::S8 || type == Scalar::S16 || type == Scalar::S32 || type == Scalar::S64;
}
int bitsOf(Scalar type);

// The format of a floating-point type, or of each half of a pair.
constexpr FloatFormat formatOf(Scalar type) {
  switch (type) {
    case Scalar::F16:
    case Scalar::F16x2: return halfFormat;
    case Scalar::Bf16:
    case Scalar::Bf16x2: return bfloatFormat;
    case Scalar::Tf32: return tensorFloatFormat;
    case Scalar::F32: return floatFormat;
    default: return doubleFormat;
  }
}

// A decoder takes each modifier that it honours. One that is left over makes the instruction unsupported, so none is
// ever silently ignored.
class OpcodeText {
 public:
  explicit OpcodeText(std::string_view text);

  bool is(std::string_view wanted, std::size_t typeCount = 1) const;
  bool take(std::string_view modifier);
  // The position in `choices` of the one that was there.
  std::optional<int> takeOneOf(std::initializer_list<std::string_view> choices);
  std::optional<Rounding> takeRounding();
  bool allTaken() const { return modifiers.empty(); }

  std::string_view name;
  std::vector<Scalar> types;

 private:
  std::vector<std::string_view> modifiers;
};

}  // namespace gpulab::sim
