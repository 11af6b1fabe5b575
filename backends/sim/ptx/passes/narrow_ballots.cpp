#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

bool keepsLowHalf(const FlowGraph& graph, const Instruction& use) {
  if (use.opcode == Opcode::store || use.opcode == Opcode::storeFrame) return use.elementBytes <= 4;
  const Operand& last = use.operands.back();
  return use.name == "cvt.u32.u64" ||
         (use.name == "and.b64" && last.constant && graph.constants[last.index] == UINT32_MAX);
}

}  // namespace

void markNarrowedBallots(FlowGraph& graph) {
  struct Ballot {
    Instruction* instruction;
    bool isUsedWhole = false;
  };
  std::unordered_map<std::uint32_t, Ballot> ballots;  // By the register of the result.
  for (BasicBlock& block : graph.blocks) {
    for (Instruction& instruction : block) {
      if (instruction.opcode == Opcode::collective && instruction.modeAs<CollectiveKind>() == CollectiveKind::ballot)
        ballots[instruction.operands[0].index] = {&instruction};
    }
  }
  if (ballots.empty()) return;
  for (const BasicBlock& block : graph.blocks) {
    for (const Instruction& use : block) {
      for (const Operand& source : use.sources()) {
        const auto ballot = source.constant ? ballots.end() : ballots.find(source.index);
        if (ballot == ballots.end()) continue;
        ballot->second.isUsedWhole |= !keepsLowHalf(graph, use);
        ballot->second.instruction->isNarrowed = !ballot->second.isUsedWhole;
      }
    }
  }
}

}  // namespace gpulab::sim
