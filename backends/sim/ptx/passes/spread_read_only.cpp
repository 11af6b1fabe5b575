#include <algorithm>

#include "ptx/passes/passes.h"

namespace gpulab::sim {

void spreadReadOnly(FlowGraph& graph) {
  std::vector<bool> pointsToReadOnly(graph.registerCount);
  const auto isReadOnly = [&](const Operand& address) { return !address.constant && pointsToReadOnly[address.index]; };
  for (BasicBlock& block : graph.blocks) {
    for (Instruction& instruction : block) {
      if (instruction.opcode == Opcode::load && instruction.space == Space::global && !instruction.sources().empty()) {
        const Operand address = instruction.sources()[0];
        instruction.isReadOnly |= isReadOnly(address);
        if (!address.constant) pointsToReadOnly[address.index] = instruction.isReadOnly;
      }
      const bool staysInArray = instruction.name == "add.s64" && std::ranges::any_of(instruction.sources(), isReadOnly);
      for (const Operand& result : instruction.results()) pointsToReadOnly[result.index] = staysInArray;
    }
  }
}

}  // namespace gpulab::sim
