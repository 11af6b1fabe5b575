#include "arithmetic/opcode.h"

namespace gpulab::sim {
namespace {

struct ScalarName {
  std::string_view name;
  Scalar type;
  int bits;
};

constexpr ScalarName scalarNames[] = {
    {"pred", Scalar::pred, 1},  {"s8", Scalar::s8, 8},          {"u8", Scalar::u8, 8},
    {"b8", Scalar::u8, 8},      {"s16", Scalar::s16, 16},       {"u16", Scalar::u16, 16},
    {"b16", Scalar::u16, 16},   {"s32", Scalar::s32, 32},       {"u32", Scalar::u32, 32},
    {"b32", Scalar::u32, 32},   {"s64", Scalar::s64, 64},       {"u64", Scalar::u64, 64},
    {"b64", Scalar::u64, 64},   {"f16", Scalar::f16, 16},       {"f16x2", Scalar::f16x2, 32},
    {"bf16", Scalar::bf16, 16}, {"bf16x2", Scalar::bf16x2, 32}, {"tf32", Scalar::tf32, 32},
    {"f32", Scalar::f32, 32},   {"f64", Scalar::f64, 64}};

std::optional<Scalar> findScalar(std::string_view name) {
  for (const ScalarName& entry : scalarNames) {
    if (entry.name == name) return entry.type;
  }
  return std::nullopt;
}

}  // namespace

int bitsOf(Scalar type) {
  for (const ScalarName& entry : scalarNames) {
    if (entry.type == type) return entry.bits;
  }
  return 0;
}

OpcodeText::OpcodeText(std::string_view text) : name(text.substr(0, text.find('.'))) {
  text.remove_prefix(name.size());
  while (!text.empty()) {
    text.remove_prefix(1);
    std::string_view word = text.substr(0, text.find('.'));
    text.remove_prefix(word.size());
    if (auto type = findScalar(word)) {
      types.push_back(*type);
    } else {
      modifiers_.push_back(word);
    }
  }
}

bool OpcodeText::is(std::string_view wanted, std::size_t typeCount) const {
  return name == wanted && types.size() == typeCount;
}

bool OpcodeText::take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

std::optional<int> OpcodeText::takeOneOf(std::initializer_list<std::string_view> choices) {
  int position = 0;
  for (std::string_view choice : choices) {
    if (take(choice)) return position;
    position++;
  }
  return std::nullopt;
}

std::optional<Rounding> OpcodeText::takeRounding() {
  if (auto position = takeOneOf({"rn", "rz", "rm", "rp"})) return static_cast<Rounding>(*position);
  return std::nullopt;
}

}  // namespace gpulab::sim
