// Runs instructions, all lanes at once.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

enum class PathEnd : std::uint8_t {
  other,
  mayCompleteCollective,  // Its lanes have reached a shuffle or a vote, or have exited.
  sliceOver,              // It is the warp's last path, and can go on.
};

// Runs a path that was taken out of the warp until it splits, waits, calls, returns or catches up with another. Puts
// back what becomes of it.
PathEnd runPath(Block& block, Warp& warp, LanePath path);

// Runs an operation for the step's lanes, from and to any storage that is laid out like registers.
void computeLanes(const Step& step, std::span<std::byte* const> operands, LaneMask lanes);

}  // namespace gpulab::sim
