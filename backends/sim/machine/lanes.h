// Sets of lanes, and loops over them that the compiler can vectorise.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "ptx/code/instruction.h"

namespace gpulab::sim {

using LaneMask = std::uint64_t;

template <class Value>
using PerLane = std::array<Value, maxLanes>;

constexpr LaneMask laneBit(int lane) { return LaneMask{1} << lane; }
constexpr LaneMask firstLanes(int count) { return count >= maxLanes ? ~LaneMask{0} : laneBit(count) - 1; }
constexpr bool hasLane(LaneMask lanes, int lane) { return (lanes >> lane & 1) != 0; }
constexpr int firstLane(LaneMask lanes) { return std::countr_zero(lanes); }
constexpr int lastLane(LaneMask lanes) { return maxLanes - 1 - std::countl_zero(lanes); }
// How many lanes there are from the first to the last.
constexpr int laneSpan(LaneMask lanes) { return lastLane(lanes) - firstLane(lanes) + 1; }

template <class Visit>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(firstLane(lanes));
}

// Without an instruction for it, std::popcount is a call. Most masks need none.
inline int laneCount(LaneMask lanes) { return lanes == firstLanes(laneGroup) ? laneGroup : std::popcount(lanes); }

// Like forEachLane, but a full warp gets a counted loop, which the compiler can unroll and vectorise.
template <class Visit>
[[gnu::always_inline]] inline void forAllLanes(LaneMask lanes, Visit visit) {
  if (lanes != firstLanes(laneGroup) && lanes != firstLanes(maxLanes)) return forEachLane(lanes, visit);
  const auto visitGroup = [&](int first) __attribute__((always_inline)) {
#pragma GCC unroll 16
    for (int lane = 0; lane < laneGroup; ++lane) visit(first + lane);
  };
  visitGroup(0);
  if (lanes == firstLanes(maxLanes)) [[unlikely]]
    visitGroup(laneGroup);
}

// A table of 1 << lane. SSE2 cannot shift each vector element by a different amount, but it can load this table.
template <int WordsPerLane>
constexpr auto laneBitOfWord = [] {
  std::array<std::uint32_t, laneGroup * WordsPerLane> bits{};
  for (std::size_t word = 0; word < bits.size(); ++word) bits[word] = 1U << (word / WordsPerLane);
  return bits;
}();

inline LaneMask lanesWhereSet(const std::uint32_t* predicates, int warpSize) {
  LaneMask lanes = 0;
  for (int first = 0; first < warpSize; first += laneGroup) {
    std::uint32_t group = 0;
#ifdef __SSE2__
    for (int lane = 0; lane < laneGroup; lane += 16) {
      const auto* words = reinterpret_cast<const __m128i*>(predicates + first + lane);
      const auto signsOf = [&](int at) {
        return _mm_packs_epi32(_mm_slli_epi32(words[at], 31), _mm_slli_epi32(words[at + 1], 31));
      };
      group |= static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_packs_epi16(signsOf(0), signsOf(2)))) << lane;
    }
#else
    for (int lane = 0; lane < laneGroup; ++lane) group |= -(predicates[first + lane] & 1) & laneBitOfWord<1>[lane];
#endif
    lanes |= LaneMask{group} << first;
  }
  return lanes;
}

template <int WordsPerLane>
void blendGroup(std::uint32_t* __restrict to, const std::uint32_t* __restrict from, std::uint32_t lanes) {
  for (int word = 0; word < laneGroup * WordsPerLane; ++word) {
    const std::uint32_t kept = (lanes & laneBitOfWord<WordsPerLane>[word]) == 0 ? ~0U : 0;
    to[word] = (to[word] & kept) | (from[word] & ~kept);
  }
}

inline void copySomeLanes(void* to, const void* from, LaneMask lanes, bool wide) {
  auto* toWords = static_cast<std::uint32_t*>(to);
  const auto* fromWords = static_cast<const std::uint32_t*>(from);
  for (; lanes != 0 && to != from; lanes >>= laneGroup) {
    const auto group = static_cast<std::uint32_t>(lanes);
    if (group == ~0U) {
      wide ? std::memcpy(toWords, fromWords, laneGroup * 8) : std::memcpy(toWords, fromWords, laneGroup * 4);
    } else {
      wide ? blendGroup<2>(toWords, fromWords, group) : blendGroup<1>(toWords, fromWords, group);
    }
    toWords += wide ? 2 * laneGroup : laneGroup;
    fromWords += wide ? 2 * laneGroup : laneGroup;
  }
}

// Copies the given lanes of one register to another.
[[gnu::always_inline]] inline void copyLanes(void* to, const void* from, LaneMask lanes, bool wide) {
  if (lanes != firstLanes(laneGroup) || wide || to == from) return copySomeLanes(to, from, lanes, wide);
  std::memcpy(to, from, sizeof(LaneStorage));
}

}  // namespace gpulab::sim
