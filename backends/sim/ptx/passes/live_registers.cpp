#include <algorithm>

#include "base/utility/reversed.h"
#include "ptx/passes/bit_set.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// Each register has two bits in the set, one for each 32-bit half. A 32-bit register uses only the first.
class LiveValues {
 public:
  explicit LiveValues(const BitSet& initial) : halves(initial), count(initial.size()) {}

  void set(const Operand& operand, bool live) {
    if (operand.constant) return;
    for (std::size_t half = 2ULL * operand.index; half <= 2ULL * operand.index + (operand.wide ? 1 : 0); ++half) {
      count += static_cast<int>(live) - static_cast<int>(halves.contains(half));
      live ? halves.insert(half) : halves.erase(half);
    }
  }

  BitSet halves;
  int count;
};

}  // namespace

std::vector<int> countLiveRegisters(const FlowGraph& graph, const std::function<bool(const Operand&)>& isCounted) {
  const BitSet none(2ULL * graph.registerCount);
  std::vector<BitSet> liveIn(graph.blocks.size(), none);
  std::vector<int> most(graph.blocks.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t at = graph.blocks.size(); at-- > 0;) {
      BitSet liveOut = none;
      for (const std::uint32_t next : successors(graph.blocks[at])) liveOut.insertAll(liveIn[next]);
      LiveValues live(liveOut);
      for (const Instruction& instruction : reversed(graph.blocks[at])) {
        for (const Operand& result : instruction.results()) live.set(result, false);
        for (const Operand& source : instruction.sources()) live.set(source, isCounted(source));
        most[at] = std::max(most[at], live.count);
      }
      changed |= liveIn[at].insertAll(live.halves);
    }
  }
  return most;
}

}  // namespace gpulab::sim
