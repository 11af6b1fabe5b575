#include <algorithm>
#include <map>

#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

constexpr int mostTrips = 32;
constexpr std::size_t mostInstructions = 1024;

using KnownValues = std::map<std::uint32_t, Operand>;  // By register.

// A result is known afterwards only if every lane runs the block.
void foldKnownValues(FlowGraph& graph, BasicBlock& block, KnownValues& known, bool runsAlways) {
  for (Instruction& instruction : block) {
    for (Operand& source : instruction.sources()) {
      if (!source.constant && known.contains(source.index) && known[source.index].wide == source.wide)
        source = known[source.index];
    }
    foldConstants(graph, instruction);
    for (const Operand& result : instruction.results()) known.erase(result.index);
    if (runsAlways && instruction.opcode == Opcode::copy && instruction.operands[1].constant)
      known[instruction.operands[0].index] = instruction.operands[1];
  }
}

// The checkers treat some instructions differently in a loop, or match them by their position. Those stay as they are.
bool mayBeCopied(const Instruction& instruction, bool runsAlways) {
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::barrier || opcode == Opcode::collective) return runsAlways;
  if (opcode == Opcode::load || opcode == Opcode::store) return instruction.strength == Strength::plain;
  return isPure(instruction) || opcode == Opcode::jump || opcode == Opcode::branch || opcode == Opcode::loadFrame ||
         opcode == Opcode::storeFrame || opcode == Opcode::clearLocal;
}

// The loop must be entered only from the block before it, be left only from its header, and have no loop inside.
bool isSimpleLoop(const FlowGraph& graph, std::uint32_t header, std::uint32_t latch) {
  if (header == 0 || header == latch || graph.blocks[header - 1].back().opcode != Opcode::jump ||
      graph.blocks[header].back().opcode != Opcode::branch || graph.blocks[latch].back().opcode != Opcode::jump) {
    return false;
  }
  for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
    const bool isInside = block >= header && block <= latch;
    for (const std::uint32_t next : successors(graph.blocks[block])) {
      const bool leadsInside = next >= header && next <= latch;
      const bool isAllowed = !isInside         ? leadsInside == (block == header - 1 && next == header)
                             : block == header ? next > header
                                               : block == latch || (leadsInside && next > block);
      if (!isAllowed) return false;
    }
    const auto isFit = [&](const Instruction& instruction) {
      return mayBeCopied(instruction, block == header || block == latch);
    };
    if (isInside && !std::ranges::all_of(graph.blocks[block], isFit)) return false;
  }
  return true;
}

void shiftTargets(BasicBlock& block, std::uint32_t from, std::uint32_t distance) {
  for (std::uint32_t* target : {&block.back().target, &block.back().otherTarget})
    *target += *target >= from ? distance : 0;
}

// The blocks that take the loop's place, or none if its count is not known. The last is the header, which then leaves.
std::vector<BasicBlock> unrolled(FlowGraph& graph, std::uint32_t header, std::uint32_t latch) {
  KnownValues known;
  BasicBlock entry = graph.blocks[header - 1];
  foldKnownValues(graph, entry, known, true);
  std::vector<BasicBlock> blocks;
  std::size_t instructions = 0;
  for (int trip = 0; trip <= mostTrips && instructions <= mostInstructions; ++trip) {
    const std::uint32_t distance = blocks.size();
    for (std::uint32_t original = header; original <= latch; ++original) {
      BasicBlock& block = blocks.emplace_back(graph.blocks[original]);
      instructions += block.size();
      foldKnownValues(graph, block, known, original == header || original == latch);
      Instruction& last = block.back();
      if (original == header) {
        if (!last.operands[0].constant) return {};
        last = makeJump((graph.constants[last.operands[0].index] & 1) != 0 ? last.target : last.otherTarget);
        if (last.target > latch) return blocks;
      }
      if (original == latch) last = makeJump(latch + 1);
      shiftTargets(block, header, distance);
    }
  }
  return {};
}

}  // namespace

// An outer loop ends after its inner ones, so it is seen while it still has them.
bool unrollLoops(FlowGraph& graph) {
  bool hasUnrolled = false;
  for (std::uint32_t latch = graph.blocks.size(); latch-- > 0;) {
    const std::uint32_t header = graph.blocks[latch].back().target;
    if (header >= latch || !isSimpleLoop(graph, header, latch)) continue;
    std::vector<BasicBlock> blocks = unrolled(graph, header, latch);
    if (blocks.size() < 2) continue;
    const std::uint32_t added = blocks.size() - (latch - header + 1);
    shiftTargets(blocks.back(), latch + 1, added);
    for (BasicBlock& block : graph.blocks) shiftTargets(block, latch + 1, added);
    const auto position = graph.blocks.erase(graph.blocks.begin() + header, graph.blocks.begin() + latch + 1);
    graph.blocks.insert(position, blocks.begin(), blocks.end());
    latch = header;
    hasUnrolled = true;
  }
  return hasUnrolled;
}

}  // namespace gpulab::sim
