#include <algorithm>

#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

bool mayMove(const Instruction& instruction) {
  const bool readsClock =
      instruction.opcode == Opcode::special && instruction.modeAs<SpecialRegister>() == SpecialRegister::clock;
  return isPure(instruction) && instruction.resultCount == 1 && !instruction.acrossLanes && !readsClock;
}

// The loop's blocks are those from `header` to `latch`. Returns the only block that enters it, if that leads nowhere
// else.
BasicBlock* preheaderOf(FlowGraph& graph, const std::vector<std::vector<std::uint32_t>>& predecessors,
                        std::uint32_t header, std::uint32_t latch) {
  std::vector<std::uint32_t> entries;
  for (std::uint32_t block = header; block <= latch; ++block) {
    std::ranges::copy_if(predecessors[block], std::back_inserter(entries),
                         [&](std::uint32_t from) { return from < header || from > latch; });
  }
  if (entries.size() != 1 || entries[0] > header) return nullptr;
  BasicBlock& block = graph.blocks[entries[0]];
  return block.back().opcode == Opcode::jump ? &block : nullptr;
}

bool isSameInEveryBlock(const Instruction& instruction) {
  if (instruction.opcode != Opcode::special) return mayMove(instruction);
  const auto special = instruction.modeAs<SpecialRegister>();
  const bool isBlockIndex = special >= SpecialRegister::blockIndex && special < SpecialRegister::gridSize;
  return !isBlockIndex && special != SpecialRegister::multiprocessor && mayMove(instruction);
}

void hoist(std::span<BasicBlock> loop, BasicBlock& preheader, const std::vector<int>& writes,
           bool (*isMovable)(const Instruction&)) {
  std::vector<bool> varies(writes.size());
  for (const BasicBlock& block : loop) {
    for (const Instruction& instruction : block) {
      for (const Operand& result : instruction.results()) varies[result.index] = true;
    }
  }
  const auto isInvariant = [&](const Operand& source) { return source.constant || !varies[source.index]; };
  for (BasicBlock& block : loop) {
    for (Instruction& instruction : std::exchange(block, {})) {
      if (isMovable(instruction) && writes[instruction.operands[0].index] == 1 &&
          std::ranges::all_of(instruction.sources(), isInvariant)) {
        varies[instruction.operands[0].index] = false;
        preheader.insert(preheader.end() - 1, std::move(instruction));
      } else {
        block.push_back(std::move(instruction));
      }
    }
  }
}

}  // namespace

// An inner loop ends before its outer loop does, so it comes first, and what leaves it can then leave that one too.
void hoistInvariants(FlowGraph& graph) {
  const std::vector<int> writes = countRegisterAccesses(graph).writes;
  std::vector<std::vector<std::uint32_t>> predecessors(graph.blocks.size());
  for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
    for (const std::uint32_t next : successors(graph.blocks[block])) predecessors[next].push_back(block);
  }
  for (std::uint32_t latch = 0; latch < graph.blocks.size(); ++latch) {
    for (const std::uint32_t header : successors(graph.blocks[latch])) {
      BasicBlock* preheader = header <= latch ? preheaderOf(graph, predecessors, header, latch) : nullptr;
      if (preheader != nullptr)
        hoist(std::span(graph.blocks).subspan(header, latch - header + 1), *preheader, writes, mayMove);
    }
  }
}

void addPrologue(FlowGraph& graph) {
  for (BasicBlock& block : graph.blocks) {
    block.back().target += 2;
    block.back().otherTarget += 2;
  }
  // The second of these takes what leaves a loop at the very start of the kernel.
  graph.blocks.insert(graph.blocks.begin(), {{makeJump(1)}, {makeJump(2)}});
  hoist(std::span(graph.blocks).subspan(1), graph.blocks[0], countRegisterAccesses(graph).writes, isSameInEveryBlock);
}

}  // namespace gpulab::sim
