// Instruction selection: from the PTX of a region to machine instructions.
#pragma once

#include "ptx/assembler/op_graph.h"

namespace gpulab::sim {

// With more than one iteration, the region is a loop and the graph is its unrolled body.
OpGraph selectOps(const FlowGraph& graph, const RegisterFacts& facts, const RegionSource& region,
                  std::uint32_t iterations, std::uint32_t accessCount);

}  // namespace gpulab::sim
