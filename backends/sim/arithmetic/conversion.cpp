// cvt. The common forms have loops of their own, and the rest share one routine that rounds in software.
#include <algorithm>

#include "arithmetic/decoders.h"
#include "arithmetic/narrow_format.h"

namespace gpulab::sim {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

struct Conversion {
  Scalar to;
  Scalar from;
  Rounding rounding;
  std::uint8_t toWhole : 1;  // It rounds to an integer value: .rni, .rzi, .rmi or .rpi.
  std::uint8_t flushes : 1;
  std::uint8_t saturates : 1;
  std::uint8_t relu : 1;
  std::uint8_t staysFinite : 4;
};

// The integer types are listed in pairs, each twice as wide as the last.
int integerBits(Scalar type) { return 8 << (static_cast<int>(type) - static_cast<int>(Scalar::s8)) / 2; }

uint64_t extended(Scalar type, uint64_t bits) {
  int spare = 64 - integerBits(type);
  return isSigned(type) ? static_cast<uint64_t>(static_cast<int64_t>(bits << spare) >> spare) : bits << spare >> spare;
}

uint64_t largestOf(Scalar type) { return ~uint64_t{0} >> (64 - integerBits(type) + static_cast<int>(isSigned(type))); }

uint64_t clampedInteger(Scalar type, bool negative, uint64_t magnitude) {
  if (!negative) return std::min(magnitude, largestOf(type));
  return isSigned(type) ? 0 - std::min(magnitude, largestOf(type) + 1) : 0;
}

double roundedToWhole(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::towardZero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    default: return std::rint(value);
  }
}

uint64_t finishFloat(Conversion conversion, uint64_t bits) {
  FloatFormat format = formatOf(conversion.to);
  if (conversion.flushes != 0 && conversion.to == Scalar::f32) bits = format.flushSubnormal(bits);
  if (conversion.saturates != 0) bits = format.encode(saturate(format.decode(bits)));
  if (conversion.relu != 0 && (bits & format.signBit()) != 0) bits = 0;
  if (conversion.staysFinite != 0 && (bits & ~format.signBit()) == format.infinity()) bits--;
  return conversion.to == Scalar::tf32 ? bits << 13 : bits;
}

uint64_t convertInteger(Conversion conversion, uint64_t bits) {
  bits = extended(conversion.from, bits);
  bool negative = isSigned(conversion.from) && static_cast<int64_t>(bits) < 0;
  uint64_t magnitude = negative ? 0 - bits : bits;
  if (!isInteger(conversion.to)) {
    return finishFloat(conversion, formatOf(conversion.to).encode(negative, magnitude, 0, conversion.rounding));
  }
  return conversion.saturates != 0 ? clampedInteger(conversion.to, negative, magnitude) : extended(conversion.to, bits);
}

// If the source is a double or the result has 64 bits, a NaN keeps its sign and as much of its payload as fits. As an
// integer, it then has only its top bit set.
uint64_t convertNan(Conversion conversion, uint64_t bits) {
  bool wide = conversion.from == Scalar::f64 || bitsOf(conversion.to) == 64;
  if (isInteger(conversion.to))
    return wide ? extended(conversion.to, uint64_t{1} << (integerBits(conversion.to) - 1)) : 0;
  FloatFormat from = formatOf(conversion.from);
  FloatFormat to = formatOf(conversion.to);
  if (conversion.rounding == Rounding::nearestAway) return bits >> 13 << 13;
  if (conversion.flushes != 0 && conversion.from == Scalar::f32) bits = from.canonicalNan();
  if (!wide) return finishFloat(conversion, to.canonicalNan());
  uint64_t payload = bits << (64 - from.fractionBits) >> (64 - to.fractionBits);
  uint64_t sign = (bits & from.signBit()) != 0 ? to.signBit() : 0;
  return finishFloat(conversion, sign | to.infinity() | to.smallestNormal() >> 1 | payload);
}

uint64_t convert(Conversion conversion, uint64_t bits) {
  if (isInteger(conversion.from)) return convertInteger(conversion, bits);
  if (conversion.flushes != 0 && conversion.from == Scalar::f32) bits = floatFormat.flushSubnormal(bits);
  double value = formatOf(conversion.from).decode(bits);
  if (std::isnan(value)) return convertNan(conversion, bits);
  if (conversion.toWhole != 0) value = roundedToWhole(value, conversion.rounding);
  if (!isInteger(conversion.to))
    return finishFloat(conversion, formatOf(conversion.to).encode(value, conversion.rounding));
  uint64_t magnitude = std::abs(value) < 0x1p64 ? static_cast<uint64_t>(std::abs(value)) : ~uint64_t{0};
  return clampedInteger(conversion.to, value < 0, magnitude);
}

template <class To, class From>
MaybeOperation anyConversion(Conversion conversion) {
  return lanewise(conversion, [](Conversion options, From a) { return static_cast<To>(convert(options, a)); });
}

MaybeOperation decodeRare(Conversion conversion) {
  bool fromWide = bitsOf(conversion.from) == 64;
  if (isPair(conversion.to)) {
    return lanewise(conversion, [](Conversion options, uint32_t high, uint32_t low) {
      return static_cast<uint32_t>(convert(options, high) << 16 | convert(options, low));
    });
  }
  if (bitsOf(conversion.to) == 64) {
    return fromWide ? anyConversion<uint64_t, uint64_t>(conversion) : anyConversion<uint64_t, uint32_t>(conversion);
  }
  return fromWide ? anyConversion<uint32_t, uint64_t>(conversion) : anyConversion<uint32_t, uint32_t>(conversion);
}

template <class To, class From>
MaybeOperation cast() {
  return lanewise([](From a) { return static_cast<To>(a); });
}

template <class Decode>
MaybeOperation forAnyInteger(Scalar type, Decode decode) {
  if (type == Scalar::s8) return decode(std::int8_t{});
  if (type == Scalar::u8) return decode(std::uint8_t{});
  return forInteger(type, decode);
}

template <class From>
MaybeOperation decodeFromInteger(Conversion conversion) {
  if (isInteger(conversion.to)) return forAnyInteger(conversion.to, []<class To>(To) { return cast<To, From>(); });
  if (conversion.rounding != Rounding::nearestEven) return std::nullopt;
  if (conversion.to == Scalar::f32) return cast<float, From>();
  if (conversion.to == Scalar::f64) return cast<double, From>();
  return std::nullopt;
}

template <class To, class From>
MaybeOperation changePrecision() {
  return lanewiseUnlessNan<To>(
      [](From a) { return static_cast<To>(a); },
      [](From a) {
        using FromBits = std::conditional_t<sizeof(From) == 4, uint32_t, uint64_t>;
        using ToBits = std::conditional_t<sizeof(To) == 4, uint32_t, uint64_t>;
        Conversion conversion{};
        conversion.to = sizeof(To) == 4 ? Scalar::f32 : Scalar::f64;
        conversion.from = sizeof(From) == 4 ? Scalar::f32 : Scalar::f64;
        return std::bit_cast<To>(static_cast<ToBits>(convert(conversion, std::bit_cast<FromBits>(a))));
      });
}

int32_t truncateToInt(float value) {
  auto inRange = static_cast<int32_t>(std::abs(value) < 0x1p31F ? value : 0);
  return value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : inRange;
}

template <class Format>
MaybeOperation narrowPair() {
  return lanewise([](float high, float low) { return Format::narrow(high) << 16 | Format::narrow(low); });
}

MaybeOperation decodeCommon(Conversion conversion) {
  auto is = [&](Scalar to, Scalar from, Rounding rounding = Rounding::nearestEven) {
    return conversion.to == to && conversion.from == from && conversion.rounding == rounding;
  };
  if (is(Scalar::f64, Scalar::f32)) return changePrecision<double, float>();
  if (is(Scalar::f32, Scalar::f64)) return changePrecision<float, double>();
  if (is(Scalar::f32, Scalar::f16)) return lanewise([](uint32_t a) { return Half::widen(a); });
  if (is(Scalar::f32, Scalar::bf16)) return lanewise([](uint32_t a) { return a << 16; });
  if (is(Scalar::f16, Scalar::f32)) return lanewise([](float a) { return Half::narrow(a); });
  if (is(Scalar::bf16, Scalar::f32)) return lanewise([](float a) { return Bfloat::narrow(a); });
  if (is(Scalar::f16x2, Scalar::f32)) return narrowPair<Half>();
  if (is(Scalar::bf16x2, Scalar::f32)) return narrowPair<Bfloat>();
  if (is(Scalar::f32, Scalar::f32, Rounding::down)) return lanewise([](float a) { return canonical(std::floor(a)); });
  if (is(Scalar::u32, Scalar::f32, Rounding::towardZero)) {
    return lanewise([](float a) { return a >= 0x1p32F ? UINT32_MAX : static_cast<uint32_t>(a > 0 ? a : 0); });
  }
  if (is(Scalar::s32, Scalar::f32, Rounding::towardZero)) return lanewise([](float a) { return truncateToInt(a); });
  return forAnyInteger(conversion.from, [&]<class From>(From) { return decodeFromInteger<From>(conversion); });
}

}  // namespace

MaybeOperation decodeConversion(OpcodeText& opcode) {
  if (!opcode.is("cvt", 2) || isPair(opcode.types[1]) || opcode.types[1] == Scalar::tf32) return std::nullopt;
  if (opcode.types[0] == Scalar::pred || opcode.types[1] == Scalar::pred) return std::nullopt;
  auto wholeRounding = opcode.takeOneOf({"rni", "rzi", "rmi", "rpi"});
  Rounding rounding = wholeRounding        ? static_cast<Rounding>(*wholeRounding)
                      : opcode.take("rna") ? Rounding::nearestAway
                                           : opcode.takeRounding().value_or(Rounding::nearestEven);
  Conversion conversion{opcode.types[0],           opcode.types[1],         rounding,
                        wholeRounding.has_value(), opcode.take("ftz"),      opcode.take("sat"),
                        opcode.take("relu"),       opcode.take("satfinite")};

  MaybeOperation operation;
  if ((conversion.flushes | conversion.saturates | conversion.relu | conversion.staysFinite) == 0) {
    operation = decodeCommon(conversion);
  }
  if (!operation) operation = decodeRare(conversion);
  if (operation) {
    operation->results[0] = valueTypeFor(conversion.to);
    for (ValueType& source : operation->sources) source = valueTypeFor(conversion.from);
  }
  return operation;
}

}  // namespace gpulab::sim
