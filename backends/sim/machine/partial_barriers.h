// Numbered barriers for part of a block: `bar.sync id, threads`, which tiles wider than a warp are built on.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

// For a path that has reached one. Puts it back in its warp, and releases all that wait if it was the last.
void arriveAtPartialBarrier(const Step& step, LanePath path);

}  // namespace gpulab::sim
