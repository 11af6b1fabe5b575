// Moves data between registers and a region, for lanes whose addresses are known to be good.
#pragma once

#include <cstring>

#include "machine/access.h"
#include "machine/local_memory.h"

namespace gpulab::sim {

template <class Value>
Value readAt(const void* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

// Calls `visit` with a zero of the unsigned type that has so many bytes.
template <class Visit>
auto withElementType(int bytes, Visit visit) {
  if (bytes == 4) return visit(std::uint32_t{});
  if (bytes == 8) return visit(std::uint64_t{});
  return bytes == 2 ? visit(std::uint16_t{}) : visit(std::uint8_t{});
}

// A loaded value as its register holds it.
inline std::uint64_t extend(std::uint64_t bits, const Instruction& load) {
  const int unused = 64 - 8 * load.elementBytes;
  return load.isSigned ? static_cast<std::int64_t>(bits << unused) >> unused : bits << unused >> unused;
}

// The lanes that a store to the frame's local memory may write. With none waiting elsewhere, it is all of them.
inline LaneMask writableLanesOf(const Frame& frame, LaneMask lanes, int warpSize) {
  return lanes == frame.lanes ? firstLanes(warpSize) : lanes;
}

void loadLanes(const Access& access, LaneMask lanes);
// For one 32-bit element that is not in local memory.
void loadWords(const Access& access);
// These two work in lane order. They return the lanes whose write did not change memory.
LaneMask storeLanes(const Access& access, LaneMask lanes);
LaneMask updateLanes(const Access& access, LaneMask lanes);
// For an atomic other than a compare-and-swap.
void updateGlobalElement(const Instruction& atomic, std::byte* element, std::uint64_t value);

// For a `loadFrame` or a `storeFrame`.
void transferAtFixedOffset(const Step& step);

}  // namespace gpulab::sim
