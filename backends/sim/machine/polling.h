// Detects a warp that spins while it waits for another, so that the scheduler can run the other warp.
#pragma once

#include "machine/access.h"

namespace gpulab::sim {

// After a volatile or atomic access. A warp is spinning if it reads the same values from the same places again.
void notePolling(const Access& access, LaneMask unchanged);

}  // namespace gpulab::sim
