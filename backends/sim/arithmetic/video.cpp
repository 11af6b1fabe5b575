// Instructions on the bytes or half-words packed in a register: the SIMD video forms and the dot products.
#include <algorithm>

#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

using std::uint32_t;
using std::uint8_t;

enum class PartFunction : uint8_t {
  add,
  subtract,
  average,
  distance,
  minimum,
  maximum,
  equal,
  notEqual,
  less,
  lessOrEqual,
  greater,
  greaterOrEqual
};

struct Packed {
  PartFunction function;
  uint8_t bits;  // Of one part.
  uint8_t leftSigned : 4;
  uint8_t rightSigned : 4;
  uint8_t resultSigned : 1;
  uint8_t saturates : 1;
  uint8_t accumulates : 6;
};

int partOf(uint32_t word, int index, int bits, bool isSigned) {
  uint32_t raised = word << (32 - bits - index * bits);
  return isSigned ? static_cast<int>(raised) >> (32 - bits) : static_cast<int>(raised >> (32 - bits));
}

int applyToParts(PartFunction function, int a, int b) {
  switch (function) {
    case PartFunction::add: return a + b;
    case PartFunction::subtract: return a - b;
    case PartFunction::average: return (a + b + static_cast<int>(a + b >= 0)) >> 1;
    case PartFunction::distance: return std::abs(a - b);
    case PartFunction::minimum: return std::min(a, b);
    case PartFunction::maximum: return std::max(a, b);
    case PartFunction::equal: return a == b;
    case PartFunction::notEqual: return a != b;
    case PartFunction::less: return a < b;
    case PartFunction::lessOrEqual: return a <= b;
    case PartFunction::greater: return a > b;
    case PartFunction::greaterOrEqual: return a >= b;
  }
  return 0;
}

uint32_t applyPacked(Packed packed, uint32_t a, uint32_t b, uint32_t c) {
  int mask = (1 << packed.bits) - 1;
  int lowest = packed.resultSigned != 0 ? -(mask + 1) / 2 : 0;
  uint32_t result = packed.accumulates != 0 ? c : 0;
  for (int index = 0; index < 32 / packed.bits; index++) {
    int part = applyToParts(packed.function, partOf(a, index, packed.bits, packed.leftSigned != 0),
                            partOf(b, index, packed.bits, packed.rightSigned != 0));
    if (packed.saturates != 0) part = std::clamp(part, lowest, lowest + mask);
    result += packed.accumulates != 0 ? part : static_cast<uint32_t>(part & mask) << (index * packed.bits);
  }
  return result;
}

std::optional<PartFunction> takeFunction(OpcodeText& opcode) {
  std::string_view stem = opcode.name.substr(0, opcode.name.size() - 1);
  if (stem == "vset" && opcode.types.size() == 2) {
    auto position = opcode.takeOneOf({"eq", "ne", "lt", "le", "gt", "ge"});
    if (position) return static_cast<PartFunction>(static_cast<int>(PartFunction::equal) + *position);
  }
  int position = 0;
  for (std::string_view name : {"vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax"}) {
    if (stem == name && opcode.types.size() == 3) return static_cast<PartFunction>(position);
    position++;
  }
  return std::nullopt;
}

struct DotProduct {
  uint8_t terms;
  uint8_t firstByte;
  bool leftSigned;
  bool rightSigned;
};

uint32_t applyDotProduct(DotProduct product, uint32_t a, uint32_t b, uint32_t c) {
  for (int term = 0; term < product.terms; term++) {
    c += partOf(a, term, 32 / product.terms, product.leftSigned) *
         partOf(b, product.firstByte + term, 8, product.rightSigned);
  }
  return c;
}

MaybeOperation decodeDotProduct(OpcodeText& opcode) {
  DotProduct product{4, 0, isSigned(opcode.types[0]), isSigned(opcode.types[1])};
  if (opcode.name == "dp4a") {
    return lanewise(product, [](DotProduct options, uint32_t a, uint32_t b, uint32_t c) {
      return applyDotProduct({4, 0, options.leftSigned, options.rightSigned}, a, b, c);
    });
  }
  auto half = opcode.takeOneOf({"lo", "hi"});
  if (!half) return std::nullopt;
  product.terms = 2;
  product.firstByte = 2 * *half;
  return lanewise(product, [](DotProduct options, uint32_t a, uint32_t b, uint32_t c) {
    return applyDotProduct(options, a, b, c);
  });
}

}  // namespace

MaybeOperation decodeVideo(OpcodeText& opcode) {
  if (opcode.is("dp4a", 2) || opcode.is("dp2a", 2)) return decodeDotProduct(opcode);
  if (!opcode.name.ends_with('2') && !opcode.name.ends_with('4')) return std::nullopt;
  auto function = takeFunction(opcode);
  if (!function) return std::nullopt;
  Packed packed{*function,
                static_cast<uint8_t>(opcode.name.ends_with('2') ? 16 : 8),
                isSigned(opcode.types[opcode.types.size() - 2]),
                isSigned(opcode.types.back()),
                isSigned(opcode.types[0]),
                opcode.take("sat"),
                opcode.take("add")};
  return lanewise(packed,
                  [](Packed options, uint32_t a, uint32_t b, uint32_t c) { return applyPacked(options, a, b, c); });
}

}  // namespace gpulab::sim
