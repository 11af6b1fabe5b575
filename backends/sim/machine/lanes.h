// Sets of lanes, and loops over them that the compiler can vectorise.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "ptx/code/instruction.h"

namespace gpulab::sim {

using LaneMask = std::uint64_t;

template <class Value>
using PerLane = std::array<Value, maxLanes>;

constexpr LaneMask laneBit(int lane) { return LaneMask{1} << lane; }
constexpr LaneMask firstLanes(int count) { return count >= maxLanes ? ~LaneMask{0} : laneBit(count) - 1; }
constexpr bool hasLane(LaneMask lanes, int lane) { return (lanes >> lane & 1) != 0; }
constexpr int firstLane(LaneMask lanes) { return std::countr_zero(lanes); }

template <class Visit>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(firstLane(lanes));
}

// Like forEachLane, but a full warp gets a counted loop, which the compiler can unroll and vectorise.
template <class Visit>
[[gnu::always_inline]] inline void forAllLanes(LaneMask lanes, Visit visit) {
  if (lanes != firstLanes(laneGroup) && lanes != firstLanes(maxLanes)) return forEachLane(lanes, visit);
  for (int first = 0; first < (lanes == firstLanes(maxLanes) ? maxLanes : laneGroup); first += laneGroup) {
#pragma GCC unroll 8
    for (int lane = first; lane < first + laneGroup; ++lane) visit(lane);
  }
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
    for (int lane = 0; lane < laneGroup; ++lane) group |= -(predicates[first + lane] & 1) & laneBitOfWord<1>[lane];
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

// Copies the given lanes of one register to another.
inline void copyLanes(void* to, const void* from, LaneMask lanes, bool wide) {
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

}  // namespace gpulab::sim
