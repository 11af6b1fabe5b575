// A model of what NVIDIA's compiler does beyond clang's PTX: it predicates short branches, unrolls loops, folds address
// arithmetic, merges neighbouring accesses to shared memory, hoists loads and assigns registers.
#pragma once

#include "ptx/code/flow_graph.h"

namespace gpulab::sim {

// Fills in the function's regions and registers, and tells each instruction its region. The code itself is unchanged.
// `registerLimit` is how many registers a thread may have.
void modelAssembler(FlowGraph& graph, int registerLimit, Function& function);

}  // namespace gpulab::sim
