// The state of an mbarrier, which PTX leaves to the implementation. The lower half of its word is the number of
// arrivals that the current phase still needs. The upper half is the number that each phase expects, and the top bit is
// the parity of the phase.
#pragma once

#include <cstdint>

namespace gpulab::sim::mbarrier {

constexpr int phaseBit = 63;
// A count times this is in both halves. That is a new barrier, and an arrival that also leaves all later phases.
constexpr std::uint64_t inBothHalves = 0x1'0000'0001;

constexpr std::uint64_t afterArrival(std::uint64_t state, std::uint64_t arrival) {
  const std::uint64_t next = state - arrival;
  if (static_cast<std::uint32_t>(next) != 0) return next;
  return (next | (next >> 32 & INT32_MAX)) ^ std::uint64_t{1} << phaseBit;
}

}  // namespace gpulab::sim::mbarrier
