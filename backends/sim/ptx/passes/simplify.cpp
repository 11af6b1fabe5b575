#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "base/utility/reversed.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// A copy between two registers that are each written once is valid in the whole function. Any other copy is valid until
// one of its registers is written, or the basic block ends. The blocks are in topological order, so this sees a
// register's only write before its reads.
void propagateCopies(FlowGraph& graph) {
  const RegisterAccesses counts = countRegisterAccesses(graph);
  std::vector<std::optional<Operand>> original(graph.registerCount);
  for (BasicBlock& block : graph.blocks) {
    std::vector<std::uint32_t> heldForNow;
    const auto forget = [&](auto isStale) {
      std::erase_if(heldForNow, [&](std::uint32_t copy) {
        if (!isStale(copy)) return false;
        original[copy].reset();
        return true;
      });
    };
    for (Instruction& instruction : block) {
      for (Operand& source : instruction.sources()) {
        if (!source.constant) source = original[source.index].value_or(source);
      }
      foldConstants(graph, instruction);
      for (const Operand& result : instruction.results()) {
        if (counts.writes[result.index] == 1) continue;
        forget([&](std::uint32_t copy) { return copy == result.index || original[copy] == result; });
      }
      if (instruction.opcode != Opcode::copy) continue;
      const Operand result = instruction.operands[0];
      const Operand source = instruction.operands[1];
      original[result.index] = source;
      if (counts.writes[result.index] > 1 || (!source.constant && counts.writes[source.index] > 1)) {
        heldForNow.push_back(result.index);
      }
    }
    forget([](std::uint32_t) { return true; });
  }
}

// A load at a fixed place in the frame cannot fault, and an undefined value is reported only where it is used.
bool isNeeded(const Instruction& instruction) {
  return instruction.resultUsed || (!isPure(instruction) && instruction.opcode != Opcode::loadFrame);
}

void removeUnusedResults(FlowGraph& graph) {
  RegisterAccesses counts = countRegisterAccesses(graph);
  for (BasicBlock& block : reversed(graph.blocks)) {
    for (Instruction& instruction : reversed(block)) {
      instruction.resultUsed =
          std::ranges::any_of(instruction.results(), [&](Operand result) { return counts.reads[result.index] > 0; });
      if (isNeeded(instruction)) continue;
      for (const Operand& source : instruction.sources()) {
        if (!source.constant) --counts.reads[source.index];
      }
    }
    std::erase_if(block, [](const Instruction& instruction) { return !isNeeded(instruction); });
  }
}

// `t = a + b; x = t` becomes `x = a + b`.
void writeResultsInPlace(FlowGraph& graph) {
  const RegisterAccesses counts = countRegisterAccesses(graph);
  for (BasicBlock& block : graph.blocks) {
    BasicBlock kept;
    for (Instruction& instruction : block) {
      if (instruction.opcode == Opcode::copy && !kept.empty() && kept.back().resultCount == 1 &&
          kept.back().operands[0] == instruction.operands[1] && counts.reads[instruction.operands[1].index] == 1) {
        kept.back().operands[0] = instruction.operands[0];
      } else {
        kept.push_back(std::move(instruction));
      }
    }
    block = std::move(kept);
  }
}

}  // namespace

void foldConstants(FlowGraph& graph, Instruction& instruction) {
  if (instruction.opcode != Opcode::compute || instruction.resultCount != 1 || instruction.acrossLanes ||
      !std::ranges::all_of(instruction.sources(), &Operand::constant)) {
    return;
  }
  std::vector<std::array<LaneStorage, 2>> storage(instruction.operands.size());
  std::vector<void*> pointers;
  for (const Operand& operand : instruction.operands) {
    pointers.push_back(storage[pointers.size()].data());
    if (operand.constant) std::memcpy(pointers.back(), &graph.constants[operand.index], operand.wide ? 8 : 4);
  }
  instruction.run(pointers.data(), instruction.variant);
  std::uint64_t bits = 0;
  std::memcpy(&bits, pointers[0], sizeof bits);
  const Operand result = instruction.operands[0];
  instruction = makeCopy(result, graph.constant(bits, result.wide));
}

bool isPure(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::compute || opcode == Opcode::copy || opcode == Opcode::special ||
         opcode == Opcode::localAddress || opcode == Opcode::loadParameter;
}

void simplify(FlowGraph& graph) {
  propagateCopies(graph);
  removeUnusedResults(graph);
  writeResultsInPlace(graph);
}

}  // namespace gpulab::sim
