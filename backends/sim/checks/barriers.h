// Checks that threads which wait for each other wait at the same place.
#pragma once

#include <span>

#include "machine/block.h"

namespace gpulab::sim {

// For a block in which every thread that has not exited is waiting. Stops the kernel unless they can all go on.
void checkBarrier(Block& block);

// For blocks that all wait at a grid barrier, when no more can start.
void checkGridBarrier(std::span<Block* const> resident, std::uint64_t blockCount);

}  // namespace gpulab::sim
