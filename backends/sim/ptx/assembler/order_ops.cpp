// Each instruction goes as early as its operands and the order of memory allow. That hoists loads above the arithmetic
// that waits for earlier loads, as ptxas does, until too many registers are waiting for their values.
#include "ptx/assembler/order_ops.h"

#include <deque>
#include <numeric>

namespace gpulab::sim {
namespace {

bool isGlobalLoad(const OpNode& node) { return node.op.pipe == Pipe::load && loadsGlobalMemory(*node.instruction); }

// What an assembler assumes, which is not what a particular GPU takes.
int assumedLatency(const OpNode& node) {
  if (isGlobalLoad(node) || node.op.pipe == Pipe::atomic || node.op.pipe == Pipe::texture) return 400;
  if (node.op.pipe == Pipe::none) return 0;
  return node.op.pipe >= Pipe::special ? 24 : 4;
}

// The accesses to one kind of memory so far.
class MemoryOrder {
 public:
  explicit MemoryOrder(std::size_t mostLoadsInFlight) : mostLoadsInFlight_(mostLoadsInFlight) {}

  int place(const OpNode& node, int earliest) {
    if (node.hasEffect) {
      stores_.push_back({&node, latest_ = std::max(earliest, latest_)});
      return latest_;
    }
    if (!node.instruction->isReadOnly) earliest = std::max(earliest, afterStoresTo(node));
    if (arrivals_.size() == mostLoadsInFlight_) {
      earliest = std::max(earliest, arrivals_.front());
      arrivals_.pop_front();
    }
    arrivals_.push_back(earliest + assumedLatency(node));
    if (!node.instruction->isReadOnly) latest_ = std::max(latest_, earliest);
    return earliest;
  }

 private:
  // When the last store that the load might overlap has issued.
  [[nodiscard]] int afterStoresTo(const OpNode& load) const {
    constexpr std::ptrdiff_t mostStoresToPass = 64;
    for (auto store = stores_.rbegin(); store != stores_.rend(); ++store) {
      const OpNode& other = *store->first;
      const auto distance = static_cast<std::int64_t>(other.address.constant - load.address.constant);
      const bool isApart =
          other.address.terms == load.address.terms && other.op.pipe != Pipe::none &&
          (distance >= load.instruction->accessBytes() || -distance >= other.instruction->accessBytes());
      if (!isApart || store - stores_.rbegin() == mostStoresToPass) return store->second;
    }
    return 0;
  }

  std::size_t mostLoadsInFlight_;
  std::vector<std::pair<const OpNode*, int>> stores_;
  std::deque<int> arrivals_;
  int latest_ = 0;
};

// ptxas tries to keep a small kernel within 32 registers, and overlaps the iterations that it unrolls only that far.
std::size_t globalLoadsInFlight(const OpGraph& graph, std::uint32_t iterations, int liveRegisters) {
  constexpr int mostLoads = 20, registersForFullOccupancy = 32, leastWords = 8;
  int loads = 0, words = 0;
  for (const OpNode& node : graph.nodes) {
    if (!isGlobalLoad(node)) continue;
    ++loads;
    words += std::max(node.instruction->accessBytes() / 4, 1);
  }
  if (iterations == 1 || loads == 0 || liveRegisters > registersForFullOccupancy) return mostLoads;
  const int freeWords = std::max(registersForFullOccupancy - liveRegisters, leastWords);
  return std::max<int>(freeWords * loads / words, loads / static_cast<int>(iterations));
}

std::vector<NodeId> issueOrder(const OpGraph& graph, std::size_t globalLoads) {
  MemoryOrder global(globalLoads), shared(8), local(16);
  std::vector<int> times(graph.nodes.size()), ready(graph.nodes.size());
  int latest = 0, notBefore = 0;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const OpNode& node = graph.nodes[id];
    const Pipe pipe = node.op.pipe;
    int& time = times[id] = notBefore;
    for (const NodeId source : node.sources) {
      const bool waits = pipe != Pipe::asyncStore && pipe != Pipe::none;
      time = std::max(time, waits ? ready[source] : times[source]);
      ready[id] = std::max(ready[id], ready[source]);
    }
    if (pipe == Pipe::load || pipe == Pipe::store || pipe == Pipe::atomic || pipe == Pipe::asyncStore) {
      const Space space = node.instruction->space;
      time = (space == Space::shared ? shared : space <= Space::global ? global : local).place(node, time);
    } else if (pipe >= Pipe::commitCopies || node.op.branches) {
      notBefore = time = std::max(time, latest);
    } else if (node.hasEffect && pipe == Pipe::none) {  // __syncwarp orders the accesses to shared memory.
      time = shared.place(node, time);
    }
    ready[id] = std::max(ready[id], time + assumedLatency(node));
    latest = std::max(latest, time);
  }
  std::vector<NodeId> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](NodeId id) { return times[id]; });
  return order;
}

void findLoadWaits(const OpGraph& graph, const std::vector<NodeId>& order, Schedule& schedule) {
  // A value is outstanding if its load has issued since the last wait. Values from other regions may be from the start.
  constexpr int arrived = -1;
  std::vector<int> issuedAfterWaits(graph.nodes.size(), arrived);
  std::vector<bool> isFromOutside(graph.nodes.size());
  for (const NodeId id : order) {
    const OpNode& node = graph.nodes[id];
    const auto waits = static_cast<int>(schedule.loadWaits.size());
    const bool waitsForAll = node.op.pipe == Pipe::waitForCopies;
    const bool needsLoad =
        (waitsForAll && schedule.leavesLoads) ||
        std::ranges::any_of(node.sources, [&](NodeId source) { return issuedAfterWaits[source] == waits; });
    const bool needsEarlierLoad =
        waitsForAll || node.isLoadedInput ||
        std::ranges::any_of(node.sources, [&](NodeId source) { return isFromOutside[source]; });
    if (node.op.pipe == Pipe::none || node.op.pipe == Pipe::asyncStore) {
      if (needsLoad) issuedAfterWaits[id] = waits;
      isFromOutside[id] = needsEarlierLoad;
      continue;
    }
    if (needsLoad) {
      schedule.loadWaits.push_back(node.op.site);
      schedule.leavesLoads = false;
    } else if (needsEarlierLoad && waits == 0 && !schedule.waitForEarlierLoads) {
      schedule.waitForEarlierLoads = node.op.site;
    }
    if (!isGlobalLoad(node)) continue;
    issuedAfterWaits[id] = static_cast<int>(schedule.loadWaits.size());
    schedule.leavesLoads = true;
  }
}

}  // namespace

Schedule orderOps(const OpGraph& graph, std::uint32_t iterations, ValueSlot firstSlot, int liveRegisters) {
  const std::vector<NodeId> order = issueOrder(graph, globalLoadsInFlight(graph, iterations, liveRegisters));
  Schedule schedule;
  schedule.iterations = iterations;
  schedule.slotCount = firstSlot;
  std::vector<ValueSlot> slots(graph.nodes.size());
  for (const NodeId id : order) {
    const OpNode& node = graph.nodes[id];
    if (node.op.pipe == Pipe::none && node.sources.size() <= 1) {
      slots[id] = node.sources.empty() ? node.input : slots[node.sources[0]];
      continue;
    }
    MachineOp& op = schedule.ops.emplace_back(node.op);
    op.result = slots[id] = schedule.slotCount++;
    for (const NodeId source : node.sources) op.sources.push_back(slots[source]);
  }
  for (const auto& [slot, node] : graph.exports) schedule.exports.emplace_back(slot, slots[node]);
  findLoadWaits(graph, order, schedule);
  return schedule;
}

}  // namespace gpulab::sim
