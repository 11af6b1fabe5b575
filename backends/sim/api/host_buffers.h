// Checks the pageable side of a copy against the block or the stack frame that it lies in.
#pragma once

#include "api/runtime.h"

namespace gpulab::sim {

// Reports an overrun or a freed block. A GPU would not notice, so the copy is cut short and the call succeeds.
void fitToHostBlocks(Runtime& runtime, CopyWork& copy);

// A graph keeps only the addresses of its copies. These tell whether their memory is still there at a launch.
std::vector<HostOwner> hostOwnersOf(const Work& work);
// If it is not, this reports that, and empties the copy.
void checkHostOwners(Runtime& runtime, Graph::Node& node);

}  // namespace gpulab::sim
