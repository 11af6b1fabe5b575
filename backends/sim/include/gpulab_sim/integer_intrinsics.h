// The integer intrinsics that clang's own header lacks.
#pragma once

#include "vector_types.h"

#define GPULAB_TERNARY(name, Value, opcode)                                 \
  GPULAB_DEVICE Value name(Value a, Value b, Value c) {                     \
    Value result;                                                           \
    asm(opcode " %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c)); \
    return result;                                                          \
  }

#define GPULAB_DOT_PRODUCT(name, opcode, SignedLeft, UnsignedLeft)                    \
  GPULAB_TERNARY(name, int, opcode ".s32.s32")                                        \
  GPULAB_TERNARY(name, unsigned, opcode ".u32.u32")                                   \
  GPULAB_DEVICE int name(SignedLeft a, char4 b, int c) {                              \
    return name(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), c);           \
  }                                                                                   \
  GPULAB_DEVICE unsigned name(UnsignedLeft a, uchar4 b, unsigned c) {                 \
    return name(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), c); \
  }

GPULAB_TERNARY(__funnelshift_l, unsigned, "shf.l.wrap.b32")
GPULAB_TERNARY(__funnelshift_lc, unsigned, "shf.l.clamp.b32")
GPULAB_TERNARY(__funnelshift_r, unsigned, "shf.r.wrap.b32")
GPULAB_TERNARY(__funnelshift_rc, unsigned, "shf.r.clamp.b32")
GPULAB_TERNARY(__fns, unsigned, "fns.b32")
GPULAB_DOT_PRODUCT(__dp4a, "dp4a", char4, uchar4)
GPULAB_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", short2, ushort2)
GPULAB_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", short2, ushort2)

#undef GPULAB_DOT_PRODUCT
#undef GPULAB_TERNARY
