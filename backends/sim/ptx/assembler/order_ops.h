// Instruction scheduling: puts a region's machine instructions in the order in which they issue.
#pragma once

#include "ptx/assembler/op_graph.h"

namespace gpulab::sim {

// The results of the instructions get the slots from `firstSlot` on.
Schedule orderOps(const OpGraph& graph, std::uint32_t iterations, ValueSlot firstSlot, int liveRegisters);

}  // namespace gpulab::sim
