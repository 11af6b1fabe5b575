// Replays traced blocks on one SM. A warp issues its instructions in order, each when its operands are ready and its
// scheduler and its unit are free. A block starts when another has ended.
#pragma once

#include "timing/memory_system.h"

namespace gpulab::sim {

struct Replay {
  double cycles = 0;
  std::vector<double> blockStarts;
  Ledger ledger;  // A unit's cycles are those of the SM. A stall's cycles are summed over the warps.
};

Replay replayBlocks(const Surroundings& surroundings, std::span<const BlockTrace> blocks, std::size_t resident);

}  // namespace gpulab::sim
