// Integer arithmetic.
#include <algorithm>

#include "arithmetic/decoders.h"

namespace gpulab::sim {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// The type in which Int's arithmetic wraps around, with no promotion to int.
template <class Int>
using Wrapping = std::conditional_t<sizeof(Int) == 8, uint64_t, uint32_t>;

template <class Int, class Signed, class Unsigned>
using SignedLike = std::conditional_t<std::is_signed_v<Int>, Signed, Unsigned>;

template <class Int>
using Doubled = std::conditional_t<
    sizeof(Int) == 2, SignedLike<Int, int32_t, uint32_t>,
    std::conditional_t<sizeof(Int) == 4, SignedLike<Int, int64_t, uint64_t>, SignedLike<Int, Int128, Uint128>>>;

template <class Int>
Int plus(Int a, Int b) {
  return static_cast<Wrapping<Int>>(a) + static_cast<Wrapping<Int>>(b);
}

template <class Int>
Int minus(Int a, Int b) {
  return static_cast<Wrapping<Int>>(a) - static_cast<Wrapping<Int>>(b);
}

template <class Int>
Int lowProduct(Int a, Int b) {
  return static_cast<Wrapping<Int>>(a) * static_cast<Wrapping<Int>>(b);
}

template <class Int>
Doubled<Int> wideProduct(Int a, Int b) {
  if constexpr (std::is_same_v<Int, int32_t>) {
    // Every array index uses this, and SSE2 has only an unsigned widening multiply. So correct the unsigned product.
    uint32_t excess = static_cast<uint32_t>(a >> 31 & b) + static_cast<uint32_t>(b >> 31 & a);
    return static_cast<int64_t>(wideProduct<uint32_t>(a, b) - (uint64_t{excess} << 32));
  }
  return static_cast<Doubled<Int>>(a) * b;
}

template <class Int>
Int highProduct(Int a, Int b) {
  return static_cast<Int>(wideProduct(a, b) >> (8 * sizeof(Int)));
}

// A vector unit cannot divide integers, but a double holds every quotient of two 32-bit ones closely enough.
template <class Int>
Int quotientOfWords(Int a, Int b) {
  const auto widened = [](Int value) {
    return std::is_signed_v<Int> ? static_cast<double>(static_cast<int32_t>(value))
                                 : static_cast<int32_t>(value ^ 0x80000000U) + 0x1p31;
  };
  const bool isMinusOne = std::is_signed_v<Int> && b == static_cast<Int>(-1),
             isSpecial = (b == 0) | (b == 1) | isMinusOne;
  const auto quotient = static_cast<Int>(static_cast<int32_t>(widened(a) / widened(isSpecial ? 2 : b)));
  return !isSpecial ? quotient : b == 0 ? static_cast<Int>(-1) : lowProduct(a, b);
}

// PTX leaves division by zero unspecified. These give what the hardware does.
template <class Int>
Int quotientOf(Int a, Int b) {
  if constexpr (sizeof(Int) == 4) return quotientOfWords(a, b);
  if (b == 0) return static_cast<Int>(-1);
  if (std::is_signed_v<Int> && b == static_cast<Int>(-1)) return minus<Int>(0, a);
  return a / b;
}

template <class Int>
Int remainderOf(Int a, Int b) {
  if constexpr (sizeof(Int) == 4) return minus(a, lowProduct(quotientOfWords(a, b), b)) | -static_cast<Int>(b == 0);
  if (b == 0) return static_cast<Int>(-1);
  if (std::is_signed_v<Int> && b == static_cast<Int>(-1)) return 0;
  return a % b;
}

int32_t clampToInt(int64_t value) { return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)); }

MaybeOperation decodeSaturating(OpcodeText& opcode) {
  if (opcode.is("add")) return lanewise([](int32_t a, int32_t b) { return clampToInt(int64_t{a} + b); });
  if (opcode.is("sub")) return lanewise([](int32_t a, int32_t b) { return clampToInt(int64_t{a} - b); });
  if (opcode.is("mad") && opcode.take("hi")) {
    return lanewise([](int32_t a, int32_t b, int32_t c) { return clampToInt(int64_t{highProduct(a, b)} + c); });
  }
  return std::nullopt;
}

template <class Int>
MaybeOperation decodeProduct(OpcodeText& opcode) {
  bool adds = opcode.name == "mad";
  if (opcode.take("lo")) {
    if (adds) return lanewise([](Int a, Int b, Int c) { return plus(lowProduct(a, b), c); });
    return lanewise([](Int a, Int b) { return lowProduct(a, b); });
  }
  if (opcode.take("hi")) {
    if (adds) return lanewise([](Int a, Int b, Int c) { return plus(highProduct(a, b), c); });
    return lanewise([](Int a, Int b) { return highProduct(a, b); });
  }
  if constexpr (sizeof(Int) < 8) {
    if (opcode.take("wide")) {
      if (adds && hasWideVectors())
        return lanewise([](Int a, Int b, Doubled<Int> c) { return plus(static_cast<Doubled<Int>>(a) * b, c); });
      if (adds) return lanewise([](Int a, Int b, Doubled<Int> c) { return plus(wideProduct(a, b), c); });
      return lanewise([](Int a, Int b) { return wideProduct(a, b); });
    }
  }
  return std::nullopt;
}

// The 48-bit product of the low 24 bits, from bit `shift` up.
template <class Int>
Int product24(int shift, Int a, Int b) {
  return static_cast<Int>(wideProduct<Int>(static_cast<Int>(a << 8) >> 8, static_cast<Int>(b << 8) >> 8) >> shift);
}

template <class Int>
MaybeOperation decodeProduct24(OpcodeText& opcode) {
  auto half = opcode.takeOneOf({"lo", "hi"});
  if (!half) return std::nullopt;
  if (opcode.name == "mul24")
    return lanewise(*half * 16, [](int shift, Int a, Int b) { return product24(shift, a, b); });
  return lanewise(*half * 16, [](int shift, Int a, Int b, Int c) { return plus(product24(shift, a, b), c); });
}

template <class Int>
MaybeOperation decodeIntegerOfType(OpcodeText& opcode) {
  if (opcode.is("add")) return lanewise([](Int a, Int b) { return plus(a, b); });
  if (opcode.is("sub")) return lanewise([](Int a, Int b) { return minus(a, b); });
  if (opcode.is("mul") || opcode.is("mad")) return decodeProduct<Int>(opcode);
  if (opcode.is("div")) return lanewise([](Int a, Int b) { return quotientOf(a, b); });
  if (opcode.is("rem")) return lanewise([](Int a, Int b) { return remainderOf(a, b); });
  if (opcode.is("min")) return lanewise([](Int a, Int b) { return a < b ? a : b; });
  if (opcode.is("max")) return lanewise([](Int a, Int b) { return a < b ? b : a; });
  if (opcode.is("sad")) return lanewise([](Int a, Int b, Int c) { return plus(c, a < b ? minus(b, a) : minus(a, b)); });
  if constexpr (std::is_signed_v<Int>) {
    if (opcode.is("neg")) return lanewise([](Int a) { return minus<Int>(0, a); });
    if (opcode.is("abs")) return lanewise([](Int a) { return a < 0 ? minus<Int>(0, a) : a; });
  }
  if constexpr (sizeof(Int) == 4) {
    if (opcode.is("mul24") || opcode.is("mad24")) return decodeProduct24<Int>(opcode);
  }
  return std::nullopt;
}

}  // namespace

MaybeOperation decodeInteger(OpcodeText& opcode) {
  if (opcode.types[0] == Scalar::s32 && opcode.take("sat")) return decodeSaturating(opcode);
  return forInteger(opcode.types[0], [&]<class Int>(Int) { return decodeIntegerOfType<Int>(opcode); });
}

}  // namespace gpulab::sim
