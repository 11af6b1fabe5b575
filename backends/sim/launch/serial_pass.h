// Runs a grid's blocks in order, on one host thread.
#pragma once

#include "machine/pass.h"

namespace gpulab::sim {

// Runs one block at a time. It starts more blocks only when all resident blocks are waiting, and never more than the
// GPU could hold at once.
// Only the debugger restarts such a pass.
std::optional<Restart> runInOrder(Pass& pass);

}  // namespace gpulab::sim
