// Moves data between registers and a region, for lanes whose addresses are known to be good.
#pragma once

#include "machine/access.h"

namespace gpulab::sim {

// A loaded value as its register holds it.
inline std::uint64_t extend(std::uint64_t bits, const Instruction& load) {
  const int unused = 64 - 8 * load.elementBytes;
  return load.isSigned ? static_cast<std::int64_t>(bits << unused) >> unused : bits << unused >> unused;
}

void loadLanes(const Access& access, LaneMask lanes);
// These go lane by lane, and return the lanes that left memory as it was.
LaneMask storeLanes(const Access& access, LaneMask lanes);
LaneMask updateLanes(const Access& access, LaneMask lanes);

}  // namespace gpulab::sim
