#include "ptx/assembler/regions.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

// ptxas predicates about seven machine instructions, which are about this many of PTX.
constexpr int mostPredicatedInstructions = 12;

int costOfPredicating(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::copy:
    case Opcode::jump:
    case Opcode::loadParameter:
    case Opcode::unsupported: return 0;
    case Opcode::compute:
      return instruction.name.starts_with("div") || instruction.flopsPerLane > 4 ? mostPredicatedInstructions + 1 : 1;
    case Opcode::special:
    case Opcode::branch:
    case Opcode::localAddress:
    case Opcode::loadFrame:
    case Opcode::storeFrame:
    case Opcode::load:
    case Opcode::store:
    case Opcode::atomic: return 1;
    default: return mostPredicatedInstructions + 1;
  }
}

class RegionFinder {
 public:
  explicit RegionFinder(FlowGraph& graph)
      : blocks_(graph.blocks), predecessors_(blocks_.size()), isInLoop_(blocks_.size()) {
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
      for (const std::uint32_t next : successors(blocks_[block])) {
        predecessors_[next].push_back(block);
        if (next <= block) std::fill(isInLoop_.begin() + next, isInLoop_.begin() + block + 1, true);
      }
    }
  }

  std::vector<RegionSource> find() {
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
      const std::uint32_t first = block;
      startRegion(first);
      append(block, {});
      while (const std::optional<std::uint32_t> join = joinAfter(block)) {
        const Instruction& branch = blocks_[block].back();
        const auto guard = branch.opcode == Opcode::branch ? std::optional(branch.operands[0]) : std::nullopt;
        while (++block < *join) append(block, guard);
        append(block, {});
      }
      if (blocks_[block].back().opcode == Opcode::branch) regions_.back().exitBranch = &blocks_[block].back();
      if (isOnlyBackEdge(block + 1, first)) append(++block, {});
      regions_.back().repeats =
          regions_.back().firstBlock == first && std::ranges::count(successors(blocks_[block]), first) != 0;
    }
    return std::move(regions_);
  }

 private:
  void startRegion(std::uint32_t block) {
    regions_.push_back({.instructions = {}, .firstBlock = block, .isInLoop = isInLoop_[block]});
  }

  void append(std::uint32_t block, std::optional<Operand> guard) {
    for (Instruction& instruction : blocks_[block]) {
      regions_.back().instructions.push_back({&instruction, block, guard});
      regions_.back().blockCount = block + 1 - regions_.back().firstBlock;
      if (instruction.opcode == Opcode::call) startRegion(block);
    }
  }

  // Where the paths from this block meet again, if all that lies between is short enough to be predicated.
  [[nodiscard]] std::optional<std::uint32_t> joinAfter(std::uint32_t start) const {
    std::uint32_t furthest = start;
    int cost = 0;
    for (std::uint32_t block = start; cost <= mostPredicatedInstructions;) {
      const std::vector<std::uint32_t> next = successors(blocks_[block]);
      if (next.empty() || std::ranges::min(next) <= block) break;
      furthest = std::max(furthest, std::ranges::max(next));
      const std::vector<std::uint32_t>& before = predecessors_[++block];
      if (std::ranges::min(before) < start || std::ranges::max(before) >= block) break;
      if (block == furthest) return block;
      for (const Instruction& instruction : blocks_[block]) cost += costOfPredicating(instruction);
    }
    return std::nullopt;
  }

  // Clang often ends a loop with a branch that leaves it and then a jump that repeats it.
  [[nodiscard]] bool isOnlyBackEdge(std::uint32_t block, std::uint32_t header) const {
    return block < blocks_.size() && predecessors_[block] == std::vector{block - 1} &&
           successors(blocks_[block]) == std::vector{header} &&
           std::ranges::all_of(blocks_[block], [](const Instruction& one) { return costOfPredicating(one) == 0; });
  }

  std::vector<BasicBlock>& blocks_;
  std::vector<std::vector<std::uint32_t>> predecessors_;
  std::vector<bool> isInLoop_;
  std::vector<RegionSource> regions_;
};

}  // namespace

std::vector<RegionSource> findRegions(FlowGraph& graph) { return RegionFinder(graph).find(); }

bool isTraced(const Instruction& instruction, const FlowGraph& graph) {
  switch (instruction.opcode) {
    case Opcode::load:
    case Opcode::store:
    case Opcode::atomic: return true;
    case Opcode::loadFrame:
    case Opcode::storeFrame: return !graph.objects[instruction.object].passesArguments;
    default: return false;
  }
}

}  // namespace gpulab::sim
