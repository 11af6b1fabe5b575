// Atomic functions, at device scope and with the suffixes _block and _system.
#pragma once

#include "attributes.h"

#define GPULAB_ATOMIC_AT_SCOPE(name, scope, Value, operation, constraint, operand) \
  GPULAB_DEVICE Value name(Value* address, Value value) {                          \
    Value old;                                                                     \
    asm volatile("atom" scope "." operation " %0, [%1], %2;"                       \
                 : "=" constraint(old)                                             \
                 : "l"(address), constraint(operand)                               \
                 : "memory");                                                      \
    return old;                                                                    \
  }

#define GPULAB_COMPARE_AND_SWAP_AT_SCOPE(name, scope, Value, type, constraint) \
  GPULAB_DEVICE Value name(Value* address, Value expected, Value value) {      \
    Value old;                                                                 \
    asm volatile("atom" scope ".cas." type " %0, [%1], %2, %3;"                \
                 : "=" constraint(old)                                         \
                 : "l"(address), constraint(expected), constraint(value)       \
                 : "memory");                                                  \
    return old;                                                                \
  }

#define GPULAB_AT_EVERY_SCOPE(DEFINE, name, ...) \
  DEFINE(name, "", __VA_ARGS__)                  \
  DEFINE(name##_block, ".cta", __VA_ARGS__)      \
  DEFINE(name##_system, ".sys", __VA_ARGS__)

#define GPULAB_ATOMIC(name, Value, operation, constraint) \
  GPULAB_AT_EVERY_SCOPE(GPULAB_ATOMIC_AT_SCOPE, name, Value, operation, constraint, value)

#define GPULAB_BITWISE_ATOMIC(name, operation)          \
  GPULAB_ATOMIC(name, int, operation ".b32", "r")       \
  GPULAB_ATOMIC(name, unsigned, operation ".b32", "r")  \
  GPULAB_ATOMIC(name, long long, operation ".b64", "l") \
  GPULAB_ATOMIC(name, unsigned long long, operation ".b64", "l")

#define GPULAB_ORDERING_ATOMIC(name, operation)         \
  GPULAB_ATOMIC(name, int, operation ".s32", "r")       \
  GPULAB_ATOMIC(name, unsigned, operation ".u32", "r")  \
  GPULAB_ATOMIC(name, long long, operation ".s64", "l") \
  GPULAB_ATOMIC(name, unsigned long long, operation ".u64", "l")

GPULAB_ATOMIC(atomicAdd, int, "add.s32", "r")
GPULAB_ATOMIC(atomicAdd, unsigned, "add.u32", "r")
GPULAB_ATOMIC(atomicAdd, unsigned long long, "add.u64", "l")
GPULAB_ATOMIC(atomicAdd, float, "add.f32", "f")
GPULAB_ATOMIC(atomicAdd, double, "add.f64", "d")
GPULAB_AT_EVERY_SCOPE(GPULAB_ATOMIC_AT_SCOPE, atomicSub, int, "add.s32", "r", 0U - value)
GPULAB_AT_EVERY_SCOPE(GPULAB_ATOMIC_AT_SCOPE, atomicSub, unsigned, "add.u32", "r", 0U - value)
GPULAB_ATOMIC(atomicExch, int, "exch.b32", "r")
GPULAB_ATOMIC(atomicExch, unsigned, "exch.b32", "r")
GPULAB_ATOMIC(atomicExch, unsigned long long, "exch.b64", "l")
GPULAB_ATOMIC(atomicExch, float, "exch.b32", "f")
GPULAB_ATOMIC(atomicInc, unsigned, "inc.u32", "r")
GPULAB_ATOMIC(atomicDec, unsigned, "dec.u32", "r")
GPULAB_ORDERING_ATOMIC(atomicMin, "min")
GPULAB_ORDERING_ATOMIC(atomicMax, "max")
GPULAB_BITWISE_ATOMIC(atomicAnd, "and")
GPULAB_BITWISE_ATOMIC(atomicOr, "or")
GPULAB_BITWISE_ATOMIC(atomicXor, "xor")
GPULAB_AT_EVERY_SCOPE(GPULAB_COMPARE_AND_SWAP_AT_SCOPE, atomicCAS, unsigned short, "b16", "h")
GPULAB_AT_EVERY_SCOPE(GPULAB_COMPARE_AND_SWAP_AT_SCOPE, atomicCAS, int, "b32", "r")
GPULAB_AT_EVERY_SCOPE(GPULAB_COMPARE_AND_SWAP_AT_SCOPE, atomicCAS, unsigned, "b32", "r")
GPULAB_AT_EVERY_SCOPE(GPULAB_COMPARE_AND_SWAP_AT_SCOPE, atomicCAS, unsigned long long, "b64", "l")

#undef GPULAB_ORDERING_ATOMIC
#undef GPULAB_BITWISE_ATOMIC
#undef GPULAB_ATOMIC
#undef GPULAB_AT_EVERY_SCOPE
#undef GPULAB_COMPARE_AND_SWAP_AT_SCOPE
#undef GPULAB_ATOMIC_AT_SCOPE
