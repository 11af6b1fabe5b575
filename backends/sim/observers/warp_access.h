// How the memory system serves one access of a warp.
#pragma once

#include <algorithm>

#include "machine/access.h"

namespace gpulab::sim {

// The different values of offset / UnitBytes among some lanes, in ascending order.
template <int UnitBytes>
class DistinctUnits {
 public:
  DistinctUnits(const Access& access, LaneMask lanes) {
    // In most accesses the addresses ascend with the lanes, and then no sort is needed.
    bool ascends = true;
    forEachLane(lanes, [&](int lane) {
      const std::uint64_t unit = (access.region.offsetInShared + access.offsets[lane]) / UnitBytes;
      if (count > 0 && unit == units[count - 1]) return;
      ascends &= count == 0 || unit > units[count - 1];
      units[count++] = unit;
    });
    if (ascends) return;
    std::sort(units.begin(), units.begin() + count);
    count = static_cast<int>(std::unique(units.begin(), units.begin() + count) - units.begin());
  }

  PerLane<std::uint64_t> units;
  int count = 0;
};

struct Wavefronts {
  int needed = 0;
  int ideal = 0;  // With no bank conflict.
};

// How many passes through the banks it takes, if each lane accesses `bytes` from its address on.
Wavefronts countWavefronts(const Access& access, int bytes);

}  // namespace gpulab::sim
