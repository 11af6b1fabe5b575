#include "timing/replay.h"

#include <deque>
#include <queue>

namespace gpulab::sim {
namespace {

// A scheduler stays with a warp for as long as it can issue, up to about this many cycles.
constexpr double greedyCycles = 32;
// A warp goes on after a memory instruction unless the queue before L1 is longer than this many cycles.
constexpr double memoryQueueCycles = 32;

// When a value is ready, and what a warp that waits for it is waiting for.
struct Arrival {
  double time = 0;
  SiteId site = noSite;
  Limiter cause = Limiter::dependencies;
};

struct ResidentBlock;

struct ReplayedWarp {
  ResidentBlock* block = nullptr;
  std::size_t scheduler = 0;
  std::vector<Arrival> values{1};

  const WarpTrace* trace = nullptr;
  std::size_t nextRuns = 0;
  std::uint32_t runsLeft = 0;
  const Schedule* schedule = nullptr;
  std::size_t nextOp = 0;
  std::size_t firstAccess = 0;
  double time = 0;
  Arrival openCopies;
  std::deque<Arrival> copyGroups;

  // Null at the end of the trace.
  const MachineOp* currentOp() {
    while (schedule == nullptr || nextOp == schedule->ops.size()) {
      if (schedule != nullptr) {
        for (const auto& [to, from] : schedule->exports) values[to] = values[from];
        firstAccess += std::size_t{schedule->iterations} * trace->runs[nextRuns - 1].region->accessCount;
        schedule = nullptr;
      }
      if (runsLeft == 0 && nextRuns == trace->runs.size()) return nullptr;
      if (runsLeft == 0) runsLeft = trace->runs[nextRuns++].count;
      schedule = &trace->runs[nextRuns - 1].region->scheduleFor(runsLeft);
      runsLeft -= schedule->iterations;
      nextOp = 0;
      if (values.size() < schedule->slotCount) values.resize(schedule->slotCount);
    }
    return &schedule->ops[nextOp];
  }
};

struct ResidentBlock {
  std::vector<ReplayedWarp> warps;
  std::size_t liveWarps = 0;
  std::vector<ReplayedWarp*> atBarrier;
  const MachineOp* barrier = nullptr;
  double end = 0;  // It keeps its place until its stores have left the SM.
};

class Multiprocessor {
 public:
  Multiprocessor(const Surroundings& surroundings, std::span<const BlockTrace> blocks, std::size_t resident)
      : timing_(surroundings.timing),
        traces_(blocks),
        blocks_(std::min(resident, blocks.size())),
        memory_(surroundings, replay_.ledger) {}

  Replay run() {
    for (ResidentBlock& block : blocks_) startBlock(block, 0);
    while (!waiting_.empty()) {
      ReplayedWarp& warp = *std::get<ReplayedWarp*>(waiting_.top());
      waiting_.pop();
      advance(warp);
    }
    return std::move(replay_);
  }

 private:
  struct Scheduler {
    Server issue;
    std::array<Server, static_cast<int>(Pipe::routine)> units;
  };

  void wake(ReplayedWarp& warp) { waiting_.emplace(warp.time, ++wakeUps_, &warp); }

  void startBlock(ResidentBlock& block, double earliest) {
    if (replay_.blockStarts.size() == traces_.size()) return;
    const BlockTrace& trace = traces_[replay_.blockStarts.size()];
    const double start = blockStarter_.serve(earliest, timing_.blockStartInterval);
    replay_.ledger.charge(Limiter::blockStarts, noSite, timing_.blockStartInterval);
    replay_.blockStarts.push_back(start);
    block.warps.resize(trace.warps.size());
    block.liveWarps = trace.warps.size();
    block.end = start + static_cast<double>(trace.spinCycles);
    for (std::size_t at = 0; at < trace.warps.size(); ++at) {
      ReplayedWarp& warp = block.warps[at];
      warp.block = &block;
      warp.scheduler = ((&block - blocks_.data()) * trace.warps.size() + at) % schedulersPerSm;
      warp.trace = &trace.warps[at];
      warp.nextRuns = warp.firstAccess = 0;
      warp.time = start + static_cast<double>(at) * timing_.warpStartCycles;
      warp.copyGroups.clear();
      wake(warp);
    }
  }

  void finishWarp(ReplayedWarp& warp) {
    ResidentBlock& block = *warp.block;
    block.end = std::max(block.end, warp.time);
    if (--block.liveWarps > 0) return releaseBarrier(block, warp.time);
    replay_.cycles = std::max(replay_.cycles, block.end);
    startBlock(block, block.end + timing_.blockStartLatency);
  }

  void releaseBarrier(ResidentBlock& block, double now) {
    if (block.atBarrier.size() < block.liveWarps) return;
    for (const ReplayedWarp* warp : block.atBarrier) now = std::max(now, warp->time);
    // A grid's barrier is a fence, an atomic, and a load that sees the last block's atomic.
    now += block.barrier->pipe == Pipe::barrier ? timing_.barrierLatency
                                                : timing_.fenceLatency + 3 * timing_.l2Latency.mean;
    for (ReplayedWarp* warp : block.atBarrier) {
      stall(*warp, {now, block.barrier->site, Limiter::barriers});
      wake(*warp);
    }
    block.atBarrier.clear();
  }

  void stall(ReplayedWarp& warp, const Arrival& until) {
    if (until.time <= warp.time) return;
    replay_.ledger.charge(until.cause, until.site, until.time - warp.time);
    warp.time = until.time;
  }

  // Runs the warp until it must wait for longer than a moment. Units that all warps share get their requests in order.
  void advance(ReplayedWarp& warp) {
    const double start = warp.time;
    double lastIssue = start;
    while (const MachineOp* op = warp.currentOp()) {
      Arrival operands;
      for (const ValueSlot source : op->sources) {
        if (warp.values[source].time > operands.time) operands = warp.values[source];
      }
      if (op->pipe == Pipe::none) {
        warp.values[op->result] = operands;
        ++warp.nextOp;
        continue;
      }
      if (op->pipe != Pipe::asyncStore) stall(warp, operands);
      const bool mustYield = warp.time > lastIssue + 2 || warp.time > start + greedyCycles;
      if (mustYield && !waiting_.empty() && warp.time > std::get<double>(waiting_.top())) return wake(warp);
      ++warp.nextOp;
      warp.values[op->result] = issue(warp, *op, operands);
      lastIssue = warp.time;
      if (op->pipe == Pipe::barrier || op->pipe == Pipe::gridBarrier) {
        warp.block->barrier = op;
        warp.block->atBarrier.push_back(&warp);
        return releaseBarrier(*warp.block, warp.time);
      }
    }
    finishWarp(warp);
  }

  void takeIssueSlots(ReplayedWarp& warp, const MachineOp& op, double slots) {
    replay_.ledger.charge(Limiter::instructions, op.site, slots / schedulersPerSm);
    warp.time = schedulers_[warp.scheduler].issue.serve(warp.time, slots) + slots;
  }

  Arrival compute(ReplayedWarp& warp, const MachineOp& op, Pipe pipe, const UnitTiming& unit, Limiter limiter) {
    const double cycles = unit.interval * op.weight;
    replay_.ledger.charge(limiter, op.site, cycles / schedulersPerSm);
    const double start = schedulers_[warp.scheduler].units[static_cast<int>(pipe)].serve(warp.time - 1, cycles);
    warp.time = start + 1;
    return {start + unit.latency + std::max(cycles - unit.interval, 0.0), op.site};
  }

  // A function that was not measured is taken to cost as much as one of the slowest that were.
  Arrival runRoutine(ReplayedWarp& warp, const MachineOp& op) {
    const auto measured = timing_.routines.find(op.routine);
    const UnitTiming& routine = measured != timing_.routines.end()
                                    ? measured->second
                                    : timing_.routines.at(op.isDouble ? "__nv_erfc" : "__nv_erfcf");
    const double start = warp.time;
    constexpr double intervalWhenMeasured = 2;  // Of the FP64 unit, on the GPUs that the routines were measured on.
    takeIssueSlots(warp, op, routine.interval - 1);
    replay_.ledger.charge(Limiter::mathRoutines, op.site, routine.interval / schedulersPerSm);
    if (op.isDouble) {
      const UnitTiming unit{routine.interval * timing_.fp64.interval / intervalWhenMeasured, 0};
      compute(warp, op, Pipe::fp64, unit, Limiter::fp64);
    }
    const Arrival result{std::max(warp.time, start + routine.latency), op.site};
    if (op.branches) stall(warp, result);
    return result;
  }

  Arrival accessMemory(ReplayedWarp& warp, const MachineOp& op) {
    const AccessRecord& record = warp.trace->accesses[warp.firstAccess + op.access];
    const AccessTimes times =
        memory_.access(op, record.kind, warp.schedule->iterations > 1 ? record.wavefrontsIfUnrolled : record.wavefronts,
                       std::span(warp.trace->lines).subspan(record.firstLine, record.lineCount), warp.time - 1);
    warp.time = std::max(warp.time, times.accepted - memoryQueueCycles);
    if (op.pipe != Pipe::load) warp.block->end = std::max(warp.block->end, times.done);
    return {times.done, op.site, times.stall};
  }

  void synchronizeCopies(ReplayedWarp& warp, const MachineOp& op) {
    if (op.pipe == Pipe::commitCopies) warp.copyGroups.push_back(warp.openCopies);
    for (; op.pipe == Pipe::waitForCopies && warp.copyGroups.size() > op.pendingGroups; warp.copyGroups.pop_front()) {
      stall(warp, warp.copyGroups.front());
    }
  }

  Arrival issue(ReplayedWarp& warp, const MachineOp& op, const Arrival& operands) {
    if (op.pipe != Pipe::asyncStore) takeIssueSlots(warp, op, op.pipe == Pipe::tensor ? 1 : op.weight);
    switch (op.pipe) {
      case Pipe::logic: return compute(warp, op, op.pipe, timing_.logic, Limiter::integerUnit);
      case Pipe::multiply: return compute(warp, op, op.pipe, timing_.multiply, Limiter::integerMultiplier);
      case Pipe::fp16: return compute(warp, op, op.pipe, timing_.fp16, Limiter::fp16);
      case Pipe::fp32: return compute(warp, op, op.pipe, timing_.fp32, Limiter::fp32);
      case Pipe::fp64: return compute(warp, op, op.pipe, timing_.fp64, Limiter::fp64);
      case Pipe::special: return compute(warp, op, op.pipe, timing_.special, Limiter::specialFunctions);
      case Pipe::tensor: return compute(warp, op, op.pipe, timing_.tensor, Limiter::tensorCores);
      case Pipe::vote: return compute(warp, op, op.pipe, timing_.vote, Limiter::shuffles);
      case Pipe::routine: return runRoutine(warp, op);
      case Pipe::shuffle:
        return {memory_.usePipe(Limiter::shuffles, op.site, warp.time - 1, timing_.shuffle.interval / schedulersPerSm) +
                    timing_.shuffle.latency,
                op.site};
      case Pipe::texture:
        replay_.ledger.charge(Limiter::textures, op.site, timing_.texture.interval);
        return {textureUnit_.serve(warp.time, timing_.texture.interval) + timing_.texture.latency, op.site,
                Limiter::memoryLatency};
      case Pipe::load:
      case Pipe::store:
      case Pipe::atomic: return accessMemory(warp, op);
      case Pipe::asyncStore:
        accessMemory(warp, op);
        if (operands.time > warp.openCopies.time) warp.openCopies = operands;
        break;
      case Pipe::spill: stall(warp, {memory_.spill(op, warp.time), op.site, Limiter::memoryLatency}); break;
      case Pipe::commitCopies:
      case Pipe::waitForCopies: synchronizeCopies(warp, op); break;
      case Pipe::fence: stall(warp, {warp.time + timing_.fenceLatency, op.site, Limiter::memoryLatency}); break;
      case Pipe::barrier: warp.time = barrierUnit_.serve(warp.time, timing_.barrierCyclesPerWarp); break;
      // The measured loop has an addition and a comparison before its branch.
      case Pipe::branch: stall(warp, {warp.time - 1 + timing_.loopCycles - 2 * timing_.logic.latency, op.site}); break;
      default: break;
    }
    return {warp.time - 1 + timing_.logic.latency, op.site};
  }

  const GpuTiming& timing_;
  std::span<const BlockTrace> traces_;
  std::vector<ResidentBlock> blocks_;
  Replay replay_;
  MemorySystem memory_;
  std::array<Scheduler, schedulersPerSm> schedulers_;
  Server blockStarter_, barrierUnit_, textureUnit_;

  using WakeUp = std::tuple<double, std::uint64_t, ReplayedWarp*>;
  std::priority_queue<WakeUp, std::vector<WakeUp>, std::greater<>> waiting_;
  std::uint64_t wakeUps_ = 0;
};

}  // namespace

Replay replayBlocks(const Surroundings& surroundings, std::span<const BlockTrace> blocks, std::size_t resident) {
  return Multiprocessor(surroundings, blocks, resident).run();
}

}  // namespace gpulab::sim
