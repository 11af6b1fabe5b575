// Moves data between registers and a region, for lanes whose addresses are known to be good.
#pragma once

#include <cstring>

#include "machine/access.h"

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

// Calls visit(lane, position) with the place of each lane's element in the region.
template <class Visit>
[[gnu::always_inline]] inline void forEachPosition(const Access& access, LaneMask lanes, Visit visit) {
  const std::uint64_t* offsets = access.offsets;
  const std::size_t stride = access.region.laneStride;
  if (stride == 0) return forAllLanes(lanes, [=](int lane) { visit(lane, offsets[lane]); });
  forAllLanes(lanes, [=](int lane) { visit(lane, offsets[lane] + lane * stride); });
}

// A loaded value as its register holds it.
inline std::uint64_t extend(std::uint64_t bits, const Instruction& load) {
  const int unused = 64 - 8 * load.elementBytes;
  return load.isSigned ? static_cast<std::int64_t>(bits << unused) >> unused : bits << unused >> unused;
}

void loadLanes(const Access& access, LaneMask lanes);
// These two work in lane order. They return the lanes whose write did not change memory.
LaneMask storeLanes(const Access& access, LaneMask lanes);
LaneMask updateLanes(const Access& access, LaneMask lanes);

}  // namespace gpulab::sim
