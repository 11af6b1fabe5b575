#include <algorithm>

#include "base/utility/reversed.h"
#include "ptx/parse/limits.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

using BlockList = std::vector<std::uint32_t>;

template <class Change>
void changeTargets(BasicBlock& block, Change change) {
  Instruction& last = block.back();
  if (last.opcode == Opcode::jump || last.opcode == Opcode::branch) last.target = change(last.target);
  if (last.opcode == Opcode::branch) last.otherTarget = change(last.otherTarget);
}

// Sorts the strongly connected components topologically. Then sorts each component in the same way, ignoring the back
// edges to its header.
class BlockSorter {
 public:
  explicit BlockSorter(std::vector<BasicBlock>& blocks) : blocks_(blocks) {}

  BlockList sort() {
    BlockList all(blocks_.size());
    for (std::uint32_t block = 0; block < all.size(); ++block) all[block] = block;
    sortRegion(all, 0);
    return order_;
  }

 private:
  static constexpr int outside = -1;
  static constexpr int unvisited = 0;

  // Tarjan's algorithm. It uses an explicit stack, because generated code can chain thousands of blocks. It lists the
  // components in reverse topological order, each with its entry block first.
  std::vector<BlockList> findComponents(const BlockList& region, std::uint32_t entry) {
    struct Visit {
      std::uint32_t block;
      BlockList next;
      int lowest;
    };
    number_.resize(blocks_.size(), outside);
    for (const std::uint32_t block : region) number_[block] = unvisited;
    std::vector<BlockList> components;
    std::vector<Visit> visits;
    BlockList open;
    const auto enter = [&](std::uint32_t block) {
      open.push_back(block);
      number_[block] = static_cast<int>(open.size());
      BlockList next = successors(blocks_[block]);
      std::erase(next, entry);
      std::ranges::sort(next);  // Visiting the later block first keeps the source's order.
      visits.push_back({block, std::move(next), number_[block]});
    };
    enter(entry);
    while (!visits.empty()) {
      Visit& visit = visits.back();
      if (!visit.next.empty()) {
        const std::uint32_t next = visit.next.back();
        visit.next.pop_back();
        if (number_[next] == unvisited) {
          enter(next);
        } else if (number_[next] != outside) {
          visit.lowest = std::min(visit.lowest, number_[next]);
        }
        continue;
      }
      const int lowest = visit.lowest;
      const bool isRoot = lowest == number_[visit.block];
      visits.pop_back();
      if (!isRoot) {
        visits.back().lowest = std::min(visits.back().lowest, lowest);
        continue;
      }
      components.emplace_back(open.begin() + lowest - 1, open.end());
      open.resize(lowest - 1);
      for (const std::uint32_t block : components.back()) number_[block] = outside;
    }
    for (const std::uint32_t block : region) number_[block] = outside;
    return components;
  }

  void sortRegion(const BlockList& region, std::uint32_t entry, std::uint64_t depth = 0) {
    limit::check(depth, limit::loopNesting, translatable("nested loops"));
    const std::vector<BlockList> components = findComponents(region, entry);
    for (const BlockList& component : reversed(components)) {
      if (component.size() == 1) {
        order_.push_back(component[0]);
      } else {
        sortRegion(component, component[0], depth + 1);
        joinBackEdges(component);
      }
    }
  }

  // Gives the loop a single back edge, in its last block. Lanes that `continue` then wait there for the other lanes.
  void joinBackEdges(const BlockList& loop) {
    const std::uint32_t header = loop[0];
    const auto leadsBack = [&](std::uint32_t block) { return std::ranges::count(successors(blocks_[block]), header); };
    if (std::ranges::count_if(loop, leadsBack) == 1 && leadsBack(order_.back()) != 0) return;

    const auto latch = static_cast<std::uint32_t>(blocks_.size());
    Instruction jump = makeJump(header);
    for (const std::uint32_t block : loop) {
      if (leadsBack(block) != 0) jump.site = blocks_[block].back().site;
      changeTargets(blocks_[block], [&](std::uint32_t target) { return target == header ? latch : target; });
    }
    blocks_.push_back({jump});
    order_.push_back(latch);
  }

  std::vector<BasicBlock>& blocks_;
  std::vector<int> number_;
  BlockList order_;
};

// Jump threading: skips blocks that hold only a forward jump. Backward jumps stay, because they carry a loop's line.
void skipForwardingBlocks(std::vector<BasicBlock>& blocks) {
  for (BasicBlock& block : blocks) {
    changeTargets(block, [&](std::uint32_t target) {
      while (blocks[target].size() == 1 && blocks[target][0].opcode == Opcode::jump &&
             blocks[target][0].target > target) {
        target = blocks[target][0].target;
      }
      return target;
    });
  }
}

}  // namespace

void orderBlocks(FlowGraph& graph) {
  skipForwardingBlocks(graph.blocks);
  const BlockList order = BlockSorter(graph.blocks).sort();
  BlockList position(graph.blocks.size());
  std::vector<BasicBlock> sorted;
  for (const std::uint32_t block : order) {
    position[block] = sorted.size();
    sorted.push_back(std::move(graph.blocks[block]));
  }
  for (BasicBlock& block : sorted) changeTargets(block, [&](std::uint32_t target) { return position[target]; });
  graph.blocks = std::move(sorted);
}

}  // namespace gpulab::sim
