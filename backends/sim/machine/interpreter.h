// Runs instructions, all lanes at once.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

enum class PathEnd : std::uint8_t {
  other,
  mayCompleteCollective,  // Its lanes have reached a shuffle or a vote, or have exited.
  sliceOver,              // The warp's time slice has ended. The path is still ready, and is last in Warp::paths.
};

// Runs a path that the caller has removed from the warp, until it diverges, waits, calls, returns or reaches another
// path. Then adds the resulting paths to the warp.
PathEnd runPath(Block& block, Warp& warp, const LanePath& path);

void runPrologue(Block& block, Warp& warp);

// Runs an operation for the step's lanes, from and to any storage that is laid out like registers.
void computeLanes(const Step& step, std::span<std::byte* const> operands, LaneMask lanes);

}  // namespace gpulab::sim
