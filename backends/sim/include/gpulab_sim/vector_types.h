// char1 to double4, their make_ functions, and dim3.
#pragma once

#include "attributes.h"

// Clang copies a struct in pieces of 8 bytes, where nvcc makes one access of 16. So assignment goes through a vector
// type, and is counted and checked for alignment as one access. The struct remains a trivially copyable aggregate: a
// template is never a copy assignment operator, and the real operator applies only to temporaries. A union of such
// structs cannot be assigned, so for such a program the driver defines GPULAB_PLAIN_VECTORS and compiles again.
#if defined(__CUDA_ARCH__) && !defined(GPULAB_PLAIN_VECTORS)
#define GPULAB_WIDE_ASSIGNMENT(Vector, Element)                                                \
  Vector& operator=(const Vector&)&& = default;                                                \
  template <class = void>                                                                      \
  GPULAB_HOST_DEVICE Vector& operator=(const Vector& other)& {                                 \
    typedef Element Wide __attribute__((vector_size(sizeof(Vector)), aligned(16), may_alias)); \
    *reinterpret_cast<Wide*>(this) = *reinterpret_cast<const Wide*>(&other);                   \
    return *this;                                                                              \
  }
#else
#define GPULAB_WIDE_ASSIGNMENT(Vector, Element)
#endif
#define GPULAB_PLAIN_ASSIGNMENT(Vector, Element)

#define GPULAB_VECTOR4(Vector, Element, alignment, ASSIGNMENT) \
  struct __align__(alignment) Vector {                         \
    Element x, y, z, w;                                        \
    ASSIGNMENT(Vector, Element)                                \
  };                                                           \
  GPULAB_HOST_DEVICE constexpr Vector make_##Vector(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }

#define GPULAB_VECTORS(name, Element, ASSIGNMENT2, ASSIGNMENT4)                                              \
  struct name##1 {                                                                                           \
    Element x;                                                                                               \
  };                                                                                                         \
  struct __align__(2 * sizeof(Element)) name##2 {                                                            \
    Element x, y;                                                                                            \
    ASSIGNMENT2(name##2, Element)                                                                            \
  };                                                                                                         \
  struct name##3 {                                                                                           \
    Element x, y, z;                                                                                         \
  };                                                                                                         \
  GPULAB_HOST_DEVICE constexpr name##1 make_##name##1(Element x) { return {x}; }                             \
  GPULAB_HOST_DEVICE constexpr name##2 make_##name##2(Element x, Element y) { return {x, y}; }               \
  GPULAB_HOST_DEVICE constexpr name##3 make_##name##3(Element x, Element y, Element z) { return {x, y, z}; } \
  GPULAB_VECTOR4(name##4, Element, sizeof(Element) < 4 ? 4 * sizeof(Element) : 16, ASSIGNMENT4)

#define GPULAB_VECTORS_OF_8_BYTES(name, Element)                                \
  GPULAB_VECTORS(name, Element, GPULAB_WIDE_ASSIGNMENT, GPULAB_WIDE_ASSIGNMENT) \
  GPULAB_VECTOR4(name##4_16a, Element, 16, GPULAB_WIDE_ASSIGNMENT)              \
  GPULAB_VECTOR4(name##4_32a, Element, 32, GPULAB_WIDE_ASSIGNMENT)

GPULAB_VECTORS(char, signed char, GPULAB_PLAIN_ASSIGNMENT, GPULAB_PLAIN_ASSIGNMENT)
GPULAB_VECTORS(uchar, unsigned char, GPULAB_PLAIN_ASSIGNMENT, GPULAB_PLAIN_ASSIGNMENT)
GPULAB_VECTORS(short, short, GPULAB_PLAIN_ASSIGNMENT, GPULAB_PLAIN_ASSIGNMENT)
GPULAB_VECTORS(ushort, unsigned short, GPULAB_PLAIN_ASSIGNMENT, GPULAB_PLAIN_ASSIGNMENT)
GPULAB_VECTORS(int, int, GPULAB_PLAIN_ASSIGNMENT, GPULAB_WIDE_ASSIGNMENT)
GPULAB_VECTORS(uint, unsigned, GPULAB_PLAIN_ASSIGNMENT, GPULAB_WIDE_ASSIGNMENT)
GPULAB_VECTORS(float, float, GPULAB_PLAIN_ASSIGNMENT, GPULAB_WIDE_ASSIGNMENT)
GPULAB_VECTORS_OF_8_BYTES(long, long)
GPULAB_VECTORS_OF_8_BYTES(ulong, unsigned long)
GPULAB_VECTORS_OF_8_BYTES(longlong, long long)
GPULAB_VECTORS_OF_8_BYTES(ulonglong, unsigned long long)
GPULAB_VECTORS_OF_8_BYTES(double, double)

#undef GPULAB_VECTORS_OF_8_BYTES
#undef GPULAB_VECTORS
#undef GPULAB_VECTOR4
#undef GPULAB_PLAIN_ASSIGNMENT
#undef GPULAB_WIDE_ASSIGNMENT

struct dim3 {
  unsigned x, y, z;

  GPULAB_HOST_DEVICE constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  GPULAB_HOST_DEVICE constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  GPULAB_HOST_DEVICE constexpr operator uint3() const { return {x, y, z}; }
};
