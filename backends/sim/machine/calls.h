// Calls to device functions, and returns from them.
#pragma once

#include "machine/block.h"
#include "machine/local_memory.h"

namespace gpulab::sim {

constexpr int maxCallDepth = 4096;

// Both functions add to the warp the paths on which the lanes continue. `position` is that of the call instruction.
void callFunction(const Step& step, std::uint32_t position);
void returnFromFunction(const Step& step);

// Copies an object between the local memories of two frames, or between two shadow arrays with the same layout.
void copyObjectBytes(const ObjectCopy& copy, const LocalMemory& to, const LocalMemory& from);

}  // namespace gpulab::sim
