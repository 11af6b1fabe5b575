// The pattern of a warp's addresses: how far each lane's is from the first lane's. An instruction nearly always has the
// same pattern as the last time that it ran, in this warp or another, so what follows from a pattern is worked out
// once.
#pragma once

#include <optional>

#include "machine/lanes.h"
#include "ptx/code/addresses.h"

namespace gpulab::sim {

// Each lane's offset from the start of a region.
struct LaneOffsets {
  const std::int64_t* distances;
  std::uint64_t origin = 0;

  std::uint64_t operator[](int lane) const { return origin + distances[lane]; }
  [[nodiscard]] LaneOffsets operator+(std::uint64_t bytes) const { return {distances, origin + bytes}; }
};

struct AddressPattern {
  // Makes this the pattern of these lanes' addresses.
  void update(const Address* addresses, LaneMask someLanes) {
    if (someLanes != lanes || !matches(addresses)) describe(addresses, someLanes);
  }

  [[nodiscard]] bool matches(const Address* addresses) const;
  void describe(const Address* addresses, LaneMask someLanes);

  alignas(64) PerLane<std::int64_t> distances{};
  // Their low bits, which are enough to tell the place in a page.
  PerLane<std::uint16_t> shortDistances{};
  LaneMask lanes = 0;
  std::int64_t least = 0, most = 0;
  std::uint64_t lowBits = 0;           // The bitwise or of the distances.
  std::optional<std::int64_t> stride;  // Set if there are several lanes, consecutive and evenly spaced.
};

}  // namespace gpulab::sim
