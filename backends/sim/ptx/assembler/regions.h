// Divides a function into the regions that an assembler schedules as a whole.
#pragma once

#include "ptx/code/flow_graph.h"

namespace gpulab::sim {

struct RegionInstruction {
  Instruction* instruction;
  std::uint32_t block;
  std::optional<Operand> guard;  // Set if the instruction is on one side of a short branch, which has this condition.
};

struct RegionSource {
  std::vector<RegionInstruction> instructions;
  std::uint32_t firstBlock = 0;
  std::uint32_t blockCount = 1;
  const Instruction* exitBranch = nullptr;  // The branch that ends it, if any. The others become predicates.
  bool repeats = false;                     // It is the whole body of a loop.
  bool isInLoop = false;
};

// The blocks must be in the order of orderBlocks().
std::vector<RegionSource> findRegions(FlowGraph& graph);

// Whether a trace has a record for the instruction: it accesses memory, and a GPU would not use a register instead.
bool isTraced(const Instruction& instruction, const FlowGraph& graph);

}  // namespace gpulab::sim
