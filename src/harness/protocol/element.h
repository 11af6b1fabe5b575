// The number types that an array can hold, named at run time.
#pragma once

#include <cstdint>
#include <type_traits>

#include "harness/protocol/narrow_float.h"

namespace gpulab::harness {

// `other` is anything else that can be copied as bytes, such as a struct.
enum class Element : std::uint32_t { other, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

template <typename T>
constexpr Element elementOf() {
  if constexpr (std::is_same_v<T, float>) {
    return Element::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Element::f64;
  } else if constexpr (isNarrowFloat<T>) {
    return std::is_base_of_v<Half, T> ? Element::f16 : Element::bf16;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr bool isSigned = std::is_signed_v<T>;
    if (sizeof(T) == 1) return isSigned ? Element::i8 : Element::u8;
    if (sizeof(T) == 2) return isSigned ? Element::i16 : Element::u16;
    if (sizeof(T) == 4) return isSigned ? Element::i32 : Element::u32;
    return isSigned ? Element::i64 : Element::u64;
  } else {
    return Element::other;
  }
}

// Calls visit with a zero of the type. It is not called for `other`.
template <typename Visit>
void visitElement(Element element, Visit visit) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
  switch (element) {
    case Element::i8: return visit(std::int8_t{});
    case Element::u8: return visit(std::uint8_t{});
    case Element::i16: return visit(std::int16_t{});
    case Element::u16: return visit(std::uint16_t{});
    case Element::i32: return visit(std::int32_t{});
    case Element::u32: return visit(std::uint32_t{});
    case Element::i64: return visit(std::int64_t{});
    case Element::u64: return visit(std::uint64_t{});
    case Element::f16: return visit(Half{});
    case Element::bf16: return visit(Bfloat16{});
    case Element::f32: return visit(float{});
    case Element::f64: return visit(double{});
    case Element::other: return;
  }
  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace gpulab::harness
