// Unwinds the stack of the program's thread.
#pragma once

#include "machine/memory_map.h"

namespace gpulab::sim {

Place currentHostPlace();

// Identifies the call in progress on this thread whose frame holds the address, or is 0.
std::uint64_t stackFrameAround(Address address);

// Whether a range starts in one frame of this thread's stack and ends in another, and so overruns a local variable.
bool crossesStackFrames(Address begin, std::size_t bytes);

}  // namespace gpulab::sim
