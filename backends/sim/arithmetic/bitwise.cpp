// Moves, logic, shifts and bit fields.
#include <algorithm>

#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

using std::int32_t;
using std::uint32_t;
using std::uint64_t;

template <class Int>
constexpr uint32_t widthOf = 8 * sizeof(Int);

constexpr uint64_t lowBits(uint32_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

MaybeOperation decodeMove(Scalar type) {
  switch (valueTypeFor(type)) {
    case ValueType::float32: return lanewise([](float a) { return a; });
    case ValueType::float64: return lanewise([](double a) { return a; });
    case ValueType::bits64: return lanewise([](uint64_t a) { return a; });
    case ValueType::bits32: break;
  }
  // Clang writes true as -1.
  if (type == Scalar::pred) return lanewise([](uint32_t a) -> Predicate { return a != 0; });
  if (type == Scalar::s16) return lanewise([](std::int16_t a) { return a; });
  if (bitsOf(type) == 16) return lanewise([](std::uint16_t a) { return a; });
  return lanewise([](uint32_t a) { return a; });
}

MaybeOperation decodePredicateLogic(const OpcodeText& opcode) {
  if (opcode.is("and")) return lanewise([](Predicate a, Predicate b) { return a & b & 1; });
  if (opcode.is("or")) return lanewise([](Predicate a, Predicate b) { return (a | b) & 1; });
  if (opcode.is("xor")) return lanewise([](Predicate a, Predicate b) { return (a ^ b) & 1; });
  if (opcode.is("not")) return lanewise([](Predicate a) { return ~a & 1; });
  return std::nullopt;
}

template <class Int, bool Left>
Int shifted(Int value, uint32_t amount) {
  if constexpr (Left) {
    return amount < widthOf<Int> ? static_cast<Int>(value << amount) : 0;
  } else if constexpr (std::is_signed_v<Int>) {
    return value >> std::min(amount, widthOf<Int> - 1);
  } else {
    return amount < widthOf<Int> ? value >> amount : 0;
  }
}

// Nearly every shift is by a constant, and not every host can shift each lane of a vector by its own amount.
template <class Int, bool Left>
void shiftLanes(void* const* operands, uint32_t /*variant*/) {
  const uint32_t* amounts = lanesOf<uint32_t>(operands[2]);
  const uint32_t first = amounts[0];
  uint32_t differences = 0;
  for (int lane = 0; lane < laneGroup; lane++) differences |= amounts[lane] ^ first;
  if (differences == 0 && first < widthOf<Int>) {
    LaneLoop<Int, Int>::run(operands, [first](Int a) -> Int { return Left ? a << first : a >> first; });
  } else {
    LaneLoop<Int, Int, uint32_t>::run(operands, [](Int a, uint32_t amount) { return shifted<Int, Left>(a, amount); });
  }
}

template <class Int>
Int extractField(Int value, uint32_t position, uint32_t length) {
  if (sizeof(Int) == 4) position &= 0xff, length &= 0xff;
  if (length == 0) return 0;
  uint32_t spare = 64 - std::min(length, 64U);
  using Widest = std::conditional_t<std::is_signed_v<Int>, std::int64_t, uint64_t>;
  return static_cast<Int>(static_cast<Widest>(shifted<Widest, false>(value, position) << spare) >> spare);
}

template <class Int>
Int insertField(Int field, Int base, uint32_t position, uint32_t length) {
  if (sizeof(Int) == 4) position &= 0xff, length &= 0xff;
  Int mask = shifted<Int, true>(static_cast<Int>(lowBits(length)), position);
  return (base & ~mask) | (shifted<Int, true>(field, position) & mask);
}

template <class Int>
Int reversed(Int value) {
  Int result = 0;
  for (uint32_t bit = 0; bit < widthOf<Int>; bit++) result = result << 1 | (value >> bit & 1);
  return result;
}

// The highest bit that differs from the sign.
template <class Int>
uint32_t findHighestBit(int asShiftAmount, Int value) {
  auto bits = static_cast<std::make_unsigned_t<Int>>(std::cmp_less(value, 0) ? ~value : value);
  if (bits == 0) return ~0U;
  return asShiftAmount != 0 ? std::countl_zero(bits) : widthOf<Int> - 1 - std::countl_zero(bits);
}

template <class Int>
MaybeOperation decodeFields(OpcodeText& opcode) {
  if (opcode.is("bfe")) {
    return lanewise([](Int a, uint32_t position, uint32_t length) { return extractField(a, position, length); });
  }
  if (opcode.is("bfind")) {
    return lanewise(int{opcode.take("shiftamt")}, [](int asShift, Int a) { return findHighestBit(asShift, a); });
  }
  if constexpr (std::is_unsigned_v<Int>) {
    if (opcode.is("popc")) return lanewise([](Int a) { return std::popcount(a); });
    if (opcode.is("clz")) return lanewise([](Int a) { return std::countl_zero(a); });
    if (opcode.is("brev")) return lanewise([](Int a) { return reversed(a); });
    if (opcode.is("bfi")) {
      return lanewise(
          [](Int a, Int b, uint32_t position, uint32_t length) { return insertField(a, b, position, length); });
    }
  }
  return std::nullopt;
}

template <class Int>
MaybeOperation decodeBitwiseOfType(OpcodeText& opcode) {
  if (opcode.is("shr")) return LaneLoop<Int, Int, uint32_t>::describe(fastest<shiftLanes<Int, false>>());
  if constexpr (std::is_unsigned_v<Int>) {
    if (opcode.is("shl")) return LaneLoop<Int, Int, uint32_t>::describe(fastest<shiftLanes<Int, true>>());
    if (opcode.is("and")) return lanewise([](Int a, Int b) -> Int { return a & b; });
    if (opcode.is("or")) return lanewise([](Int a, Int b) -> Int { return a | b; });
    if (opcode.is("xor")) return lanewise([](Int a, Int b) -> Int { return a ^ b; });
    if (opcode.is("not")) return lanewise([](Int a) -> Int { return ~a; });
    if (opcode.is("cnot")) return lanewise([](Int a) -> Int { return a == 0; });
  }
  if constexpr (sizeof(Int) >= 4) return decodeFields<Int>(opcode);
  return std::nullopt;
}

uint64_t joined(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

MaybeOperation decodeFunnelShift(OpcodeText& opcode) {
  auto direction = opcode.takeOneOf({"l", "r"});
  auto clamps = opcode.takeOneOf({"wrap", "clamp"});
  if (!direction || !clamps) return std::nullopt;
  struct Funnel {
    std::uint16_t right, clamps;
  };
  Funnel options{static_cast<std::uint16_t>(*direction), static_cast<std::uint16_t>(*clamps)};
  return lanewise(options, [](Funnel funnel, uint32_t low, uint32_t high, uint32_t amount) {
    amount = funnel.clamps != 0 ? std::min(amount, 32U) : amount % 32;
    return static_cast<uint32_t>(joined(low, high) >> (funnel.right != 0 ? amount : 32 - amount));
  });
}

// Each nibble of the selector picks one of the eight bytes, or with its top bit, that byte's sign.
uint32_t permuteBytes(uint32_t low, uint32_t high, uint32_t selector) {
  uint32_t result = 0;
  for (int place = 0; place < 4; place++, selector >>= 4) {
    auto byte = static_cast<std::int8_t>(joined(low, high) >> (selector % 8 * 8));
    result |= static_cast<uint32_t>(static_cast<std::uint8_t>((selector & 8) != 0 ? byte >> 7 : byte)) << (8 * place);
  }
  return result;
}

MaybeOperation decodePermute(OpcodeText& opcode) {
  auto mode = opcode.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  if (!mode) return lanewise([](uint32_t a, uint32_t b, uint32_t selector) { return permuteBytes(a, b, selector); });
  static constexpr std::uint16_t selectors[6][4] = {{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                                    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                                    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  return lanewise(
      *mode, [](int row, uint32_t a, uint32_t b, uint32_t c) { return permuteBytes(a, b, selectors[row][c % 4]); });
}

uint32_t applyTruthTable(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; row++) {
    uint32_t matches = ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    result |= matches & (0 - (table >> row & 1));
  }
  return result;
}

// The position of the offset-th set bit, counting up or down from `base`.
uint32_t findNthSetBit(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  if (offset == INT32_MIN) return 0;
  int step = offset > 0 ? 1 : -1;
  for (uint32_t position = base; position < 32; position += step) {
    if ((mask >> position & 1) == 0) continue;
    offset -= step;
    if (offset == 0) return position;
  }
  return ~0U;
}

}  // namespace

MaybeOperation decodeBitwise(OpcodeText& opcode) {
  Scalar type = opcode.types[0];
  if (opcode.is("mov")) return decodeMove(type);
  if (type == Scalar::pred) return decodePredicateLogic(opcode);
  // An offset that lies outside its row gets a tag, or twice the tag if it is negative: see ptx/code/addresses.h.
  if (opcode.is("tagrow")) {
    return lanewise([](uint64_t offset, uint64_t rowBytes, uint64_t tag) {
      return offset < rowBytes ? offset : offset + (tag << (offset >> 63));
    });
  }
  if (type == Scalar::u32) {
    if (opcode.is("shf")) return decodeFunnelShift(opcode);
    if (opcode.is("prmt")) return decodePermute(opcode);
    if (opcode.is("lop3")) {
      return lanewise(
          [](uint32_t a, uint32_t b, uint32_t c, uint32_t table) { return applyTruthTable(a, b, c, table); });
    }
    if (opcode.is("fns")) {
      return lanewise([](uint32_t mask, uint32_t base, int32_t offset) { return findNthSetBit(mask, base, offset); });
    }
  }
  return forInteger(type, [&]<class Int>(Int) { return decodeBitwiseOfType<Int>(opcode); });
}

}  // namespace gpulab::sim
