// Notices a warp that waits in a loop for another, so that the scheduler lets the other run.
#pragma once

#include "machine/access.h"

namespace gpulab::sim {

// After a volatile or atomic access. A warp is spinning if it reads the same values from the same places again.
void notePolling(const Access& access, LaneMask unchanged);

}  // namespace gpulab::sim
