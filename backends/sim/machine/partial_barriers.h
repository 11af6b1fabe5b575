// Numbered barriers for part of a block: PTX's `bar.sync id, threads` and `bar.arrive`.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

// Puts the path back in its warp. If its lanes are the last to arrive, releases all the threads that wait there.
void arriveAtPartialBarrier(const Step& step, LanePath path);

}  // namespace gpulab::sim
