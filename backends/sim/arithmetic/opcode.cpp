#include "arithmetic/opcode.h"

namespace gpulab::sim {
namespace {

struct ScalarName {
  std::string_view name;
  Scalar type;
  int bits;
};

using enum Scalar;
constexpr ScalarName scalarNames[] = {
    {"pred", Pred, 1},  {"s8", S8, 8},          {"u8", U8, 8},      {"b8", U8, 8},    {"s16", S16, 16},
    {"u16", U16, 16},   {"b16", U16, 16},       {"s32", S32, 32},   {"u32", U32, 32}, {"b32", U32, 32},
    {"s64", S64, 64},   {"u64", U64, 64},       {"b64", U64, 64},   {"f16", F16, 16}, {"f16x2", F16x2, 32},
    {"bf16", Bf16, 16}, {"bf16x2", Bf16x2, 32}, {"tf32", Tf32, 32}, {"f32", F32, 32}, {"f64", F64, 64}};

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
      modifiers.push_back(word);
    }
  }
}

bool OpcodeText::is(std::string_view wanted, std::size_t typeCount) const {
  return name == wanted && types.size() == typeCount;
}

bool OpcodeText::take(std::string_view modifier) { return std::erase(modifiers, modifier) > 0; }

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
