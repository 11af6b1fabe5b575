// Shuffles, votes, matches and reductions. As on Volta and later GPUs, the lanes may arrive one after another.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

// Runs every operation of the warp whose lanes have all arrived, and makes those lanes ready.
void completeCollectives(Block& block, Warp& warp);

}  // namespace gpulab::sim
