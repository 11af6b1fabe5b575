#include "base/utility/reversed.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// Whether an instruction's results follow from its sources alone, in all the lanes that run it.
bool dependsOnlyOnSources(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::special: return instruction.modeAs<SpecialRegister>() != SpecialRegister::clock;
    case Opcode::compute:
    case Opcode::copy:
    case Opcode::localAddress:
    case Opcode::loadParameter:
    case Opcode::barrier:
    case Opcode::collective:
    case Opcode::activeMask: return true;
    default: return false;
  }
}

}  // namespace

std::vector<bool> findControlRegisters(FlowGraph& graph) {
  std::vector<bool> decides(graph.registerCount);
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock& block : reversed(graph.blocks)) {
      for (Instruction& instruction : reversed(block)) {
        bool matters = instruction.opcode == Opcode::branch || instruction.opcode == Opcode::call;
        for (const Operand& result : instruction.results()) matters = matters || decides[result.index];
        if (!matters) continue;
        instruction.feedsBranchFromMemory = instruction.resultCount != 0 && !dependsOnlyOnSources(instruction);
        for (const Operand& source : instruction.sources()) {
          if (source.constant || decides[source.index] || instruction.feedsBranchFromMemory) continue;
          decides[source.index] = changed = true;
        }
      }
    }
  }
  return decides;
}

}  // namespace gpulab::sim
