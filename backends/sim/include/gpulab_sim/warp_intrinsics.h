// Shuffles, votes, matches and reductions within a warp. A mask may have 32 or 64 bits. The instruction gets it in a
// register of that width, so the simulator can tell when code that assumes 32 lanes runs on 64.
#pragma once

#include "thread_indices.h"

namespace gpulab_sim {

template <class Mask, bool IsWide = sizeof(Mask) == 8>
struct LaneSetFor {
  using Type = unsigned;
};
template <class Mask>
struct LaneSetFor<Mask, true> {
  using Type = unsigned long long;
};
template <class Mask>
using LaneSet = typename LaneSetFor<Mask>::Type;

// Applies `exchange` to each 32-bit word of a value.
template <class Value, class Exchange>
GPULAB_DEVICE Value exchangeWords(Value value, Exchange exchange) {
  constexpr int wordCount = (sizeof(Value) + 3) / 4;
  unsigned words[wordCount] = {};
  __builtin_memcpy(words, &value, sizeof(Value));
#pragma unroll
  for (int i = 0; i < wordCount; i++) words[i] = exchange(words[i]);
  __builtin_memcpy(&value, words, sizeof(Value));
  return value;
}

}  // namespace gpulab_sim

// The mask is the last operand.
#define GPULAB_MASKED(text, output, ...)                                                 \
  if constexpr (sizeof(Mask) == 8) {                                                     \
    asm volatile(text:output : __VA_ARGS__, "l"(static_cast<unsigned long long>(mask))); \
  } else {                                                                               \
    asm volatile(text:output : __VA_ARGS__, "r"(static_cast<unsigned>(mask)));           \
  }

GPULAB_DEVICE unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

GPULAB_DEVICE unsigned __activemask() {
  unsigned lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

GPULAB_DEVICE unsigned long long __activemask64() {
  unsigned long long lanes;
  asm volatile("activemask.b64 %0;" : "=l"(lanes));
  return lanes;
}

template <class Mask = unsigned long long>
GPULAB_DEVICE void __syncwarp(Mask mask = ~0ULL) {
  if constexpr (sizeof(Mask) == 8) {
    asm volatile("bar.warp.sync %0;" : : "l"(static_cast<unsigned long long>(mask)) : "memory");
  } else {
    asm volatile("bar.warp.sync %0;" : : "r"(static_cast<unsigned>(mask)) : "memory");
  }
}

#define GPULAB_SHUFFLE_WORD(mode, constraint, word)                                                                \
  GPULAB_MASKED("gpulab.shfl." mode ".b32 %0, %1, %2, %3, %4;", "=" constraint(word), constraint(word), "r"(lane), \
                "r"(width))

// The common types have their own branches, which take no address. So they stay in registers in the unoptimised build.
#define GPULAB_SHUFFLE(name, mode)                                                                              \
  template <class Mask, class Value>                                                                            \
  GPULAB_DEVICE Value name##_sync(Mask mask, Value value, int lane, int width = warpSize) {                     \
    if constexpr (__is_same(Value, float)) {                                                                    \
      GPULAB_SHUFFLE_WORD(mode, "f", value)                                                                     \
      return value;                                                                                             \
    } else if constexpr (__is_integral(Value) && sizeof(Value) <= 4) {                                          \
      unsigned word = value;                                                                                    \
      GPULAB_SHUFFLE_WORD(mode, "r", word)                                                                      \
      return static_cast<Value>(word);                                                                          \
    } else if constexpr (sizeof(Value) == 8) {                                                                  \
      auto bits = __builtin_bit_cast(unsigned long long, value);                                                \
      auto low = static_cast<unsigned>(bits);                                                                   \
      auto high = static_cast<unsigned>(bits >> 32);                                                            \
      GPULAB_SHUFFLE_WORD(mode, "r", low)                                                                       \
      GPULAB_SHUFFLE_WORD(mode, "r", high)                                                                      \
      return __builtin_bit_cast(Value, static_cast<unsigned long long>(high) << 32 | low);                      \
    } else {                                                                                                    \
      return gpulab_sim::exchangeWords(                                                                         \
          value, [=](unsigned word)                                                                             \
                     __attribute__((always_inline, nodebug)) { return name##_sync(mask, word, lane, width); }); \
    }                                                                                                           \
  }                                                                                                             \
  template <class Value>                                                                                        \
  GPULAB_DEVICE Value name(Value value, int lane, int width = warpSize) {                                       \
    return name##_sync(__activemask64(), value, lane, width);                                                   \
  }
GPULAB_SHUFFLE(__shfl, "idx")
GPULAB_SHUFFLE(__shfl_up, "up")
GPULAB_SHUFFLE(__shfl_down, "down")
GPULAB_SHUFFLE(__shfl_xor, "bfly")

#define GPULAB_VOTE(name, mode)                                                                \
  template <class Mask>                                                                        \
  GPULAB_DEVICE int name##_sync(Mask mask, int predicate) {                                    \
    int result;                                                                                \
    GPULAB_MASKED("{ .reg .pred %%vote, %%outcome; setp.ne.s32 %%vote, %1, 0; vote.sync." mode \
                  ".pred %%outcome, %%vote, %2; selp.s32 %0, 1, 0, %%outcome; }",              \
                  "=r"(result), "r"(predicate))                                                \
    return result;                                                                             \
  }
GPULAB_VOTE(__all, "all")
GPULAB_VOTE(__any, "any")
GPULAB_VOTE(__uni, "uni")

template <class Mask>
GPULAB_DEVICE gpulab_sim::LaneSet<Mask> __ballot_sync(Mask mask, int predicate) {
  gpulab_sim::LaneSet<Mask> lanes = mask;
  if constexpr (sizeof(Mask) == 8) {
    asm volatile("{ .reg .pred %%vote; setp.ne.s32 %%vote, %1, 0; vote.sync.ballot.b64 %0, %%vote, %2; }"
                 : "=l"(lanes)
                 : "r"(predicate), "l"(lanes));
  } else {
    asm volatile("{ .reg .pred %%vote; setp.ne.s32 %%vote, %1, 0; vote.sync.ballot.b32 %0, %%vote, %2; }"
                 : "=r"(lanes)
                 : "r"(predicate), "r"(lanes));
  }
  return lanes;
}

GPULAB_DEVICE int __all(int predicate) { return __all_sync(__activemask64(), predicate); }
GPULAB_DEVICE int __any(int predicate) { return __any_sync(__activemask64(), predicate); }
namespace gpulab_sim {
// The lanes that load or store a matrix tile together must give it one address.
GPULAB_DEVICE void requireSameIn32Lanes(const void* address) { asm volatile("gpulab.uniform.b64 %0;" ::"l"(address)); }
}  // namespace gpulab_sim

GPULAB_DEVICE unsigned long long __ballot(int predicate) { return __ballot_sync(__activemask64(), predicate); }

#define GPULAB_MATCH_BITS(opcode, constraint, Bits)                                   \
  auto bits = __builtin_bit_cast(Bits, +value);                                       \
  if constexpr (sizeof(Mask) == 8) {                                                  \
    asm volatile(opcode " %0, %1, %2;" : "=l"(lanes) : constraint(bits), "l"(lanes)); \
  } else {                                                                            \
    asm volatile(opcode " %0, %1, %2;" : "=r"(lanes) : constraint(bits), "r"(lanes)); \
  }
#define GPULAB_MATCH(mode)                                                \
  gpulab_sim::LaneSet<Mask> lanes = mask;                                 \
  if constexpr (sizeof(Value) == 8) {                                     \
    GPULAB_MATCH_BITS("match." mode ".sync.b64", "l", unsigned long long) \
  } else {                                                                \
    GPULAB_MATCH_BITS("match." mode ".sync.b32", "r", unsigned)           \
  }

template <class Mask, class Value>
GPULAB_DEVICE gpulab_sim::LaneSet<Mask> __match_any_sync(Mask mask, Value value) {
  GPULAB_MATCH("any")
  return lanes;
}

template <class Mask, class Value>
GPULAB_DEVICE gpulab_sim::LaneSet<Mask> __match_all_sync(Mask mask, Value value, int* allEqual) {
  GPULAB_MATCH("all")
  *allEqual = lanes != 0;
  return lanes;
}

#define GPULAB_REDUCE(name, Value, opcode)                                      \
  template <class Mask>                                                         \
  GPULAB_DEVICE Value name(Mask mask, Value value) {                            \
    GPULAB_MASKED("redux.sync." opcode " %0, %1, %2;", "=r"(value), "r"(value)) \
    return value;                                                               \
  }
GPULAB_REDUCE(__reduce_add_sync, int, "add.s32")
GPULAB_REDUCE(__reduce_add_sync, unsigned, "add.u32")
GPULAB_REDUCE(__reduce_min_sync, int, "min.s32")
GPULAB_REDUCE(__reduce_min_sync, unsigned, "min.u32")
GPULAB_REDUCE(__reduce_max_sync, int, "max.s32")
GPULAB_REDUCE(__reduce_max_sync, unsigned, "max.u32")
GPULAB_REDUCE(__reduce_and_sync, unsigned, "and.b32")
GPULAB_REDUCE(__reduce_or_sync, unsigned, "or.b32")
GPULAB_REDUCE(__reduce_xor_sync, unsigned, "xor.b32")

#undef GPULAB_REDUCE
#undef GPULAB_MATCH
#undef GPULAB_MATCH_BITS
#undef GPULAB_VOTE
#undef GPULAB_SHUFFLE
#undef GPULAB_SHUFFLE_WORD
#undef GPULAB_MASKED
