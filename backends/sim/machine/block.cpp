#include "machine/block.h"

#include <algorithm>

#include "base/utility/round_up.h"
#include "machine/access.h"
#include "machine/collectives.h"
#include "machine/interpreter.h"

namespace gpulab::sim {
namespace {

constexpr int idleRoundsToStall = 4;

// Returns the ready path that is furthest behind, after merging into it the paths at the same instruction. Returns null
// if no path is ready.
LanePath* nextPath(Warp& warp) {
  std::vector<LanePath>& paths = warp.paths;
  if (paths.size() == 1) return paths[0].state == PathState::ready ? paths.data() : nullptr;
  std::size_t best = paths.size();
  for (std::size_t at = 0; at < paths.size(); ++at) {
    if (paths[at].state == PathState::ready && (best == paths.size() || paths[at].isBehind(paths[best]))) best = at;
  }
  if (best == paths.size()) return nullptr;
  for (std::size_t at = paths.size() - 1; at > best; --at) {
    if (paths[at].state != PathState::ready || paths[at].frame != paths[best].frame ||
        paths[at].position != paths[best].position) {
      continue;
    }
    paths[best].lanes |= paths[at].lanes;
    paths[at] = paths.back();
    paths.pop_back();
  }
  return &paths[best];
}

std::uint32_t reduceAtBarrier(Block& block, BarrierKind kind) {
  int arrived = 0;
  int votes = 0;
  for (Warp& warp : block.warps) {
    for (const LanePath& path : warp.paths) {
      const Step step(block, warp, path);
      if (step.instruction.resultCount == 0) continue;
      arrived += std::popcount(path.lanes);
      votes += std::popcount(path.lanes & lanesWhereSet(step.words<std::uint32_t>(step.source(0)), block.warpSize));
    }
  }
  return kind == BarrierKind::count ? votes : kind == BarrierKind::all ? votes == arrived : votes > 0;
}

}  // namespace

Block::Block(Worker& worker)
    : worker(worker),
      pass(worker.pass),
      warpSize(pass.gpu.profile.warpSize),
      threadCount(static_cast<int>(volume(pass.launch.block))),
      warps((threadCount + warpSize - 1) / warpSize),
      shared(pass.kernel.sharedArrays[0].offset + pass.launch.dynamicSharedBytes),
      sharedRegions(sharedRegionsOf(*this)),
      patterns(pass.kernel.patternCount) {
  for (int thread = 0; thread < threadCount; ++thread) {
    Warp& warp = warps[thread / warpSize];
    warp.index = thread / warpSize;
    warp.firstThread = warp.index * warpSize;
    warp.allLanes |= laneBit(thread % warpSize);
    const Index3 coordinates = unflatten(thread, pass.launch.block);
    for (std::size_t axis = 0; axis < 3; ++axis) warp.threadIndex[axis][thread % warpSize] = coordinates[axis];
  }
}

void Block::start(std::uint64_t blockIndex) {
  index = blockIndex;
  position = unflatten(index, pass.launch.grid);
  std::ranges::fill(shared, std::byte{0});
  arrivalsAtPartialBarriers.clear();
  steps = printedBytes = rotatesPathsUntil = 0;
  idleRounds = 0;
  hasTurn = false;
  events.blockStarted();
  for (Warp& warp : warps) {
    warp.asyncCopies.clear();
    warp.liveLanes = warp.allLanes;
    // The warp keeps its first frame, and in it the results of the prologue.
    const Function& entry = *pass.kernel.entry;
    const bool isNew = warp.entryFrame == nullptr;
    if (isNew) warp.entryFrame = &newFrame();
    prepareFrame(*warp.entryFrame, entry, warp.allLanes);
    if (isNew) runPrologue(*this, warp);
    warp.paths.clear();
    warp.paths.push_back({warp.entryFrame, entry.prologueLength, warp.allLanes, PathState::ready, 0});
    warp.recentPolls = {};
    warp.clock = {};
    warp.pollCount = 0;
    warp.isSpinning = false;
  }
}

Frame& Block::newFrame() {
  frames.emplace_back();
  frames.back().index = frames.size() - 1;
  return frames.back();
}

Frame& Block::enterFunction(const Function& function, LaneMask lanes) {
  if (spareFrames.empty()) spareFrames.push_back(&newFrame());
  Frame& frame = *spareFrames.back();
  spareFrames.pop_back();
  prepareFrame(frame, function, lanes);
  return frame;
}

void Block::prepareFrame(Frame& frame, const Function& function, LaneMask lanes) {
  frame.function = &function;
  frame.caller = nullptr;
  frame.callSite = noSite;
  frame.depth = 0;
  frame.firstObject = 0;
  frame.lanes = lanes;
  frame.registers.resize(std::max(frame.registers.size(), function.registerBytes / sizeof(LaneStorage)));
  frame.locals.assign(roundUp(function.frameBytes, 8) * warpSize, std::byte{0});
  frame.isObserved = frame.isAlwaysObserved = false;
  events.frameEntered(frame);
}

void Block::leaveFunction(Frame& frame, LaneMask lanes) {
  frame.lanes &= ~lanes;
  if (frame.lanes == 0 && frame.caller != nullptr) spareFrames.push_back(&frame);
}

void Block::waitForEarlierBlocks() {
  if (std::exchange(hasTurn, true)) return;
  if (!pass.blocksTakeTurns) pass.blocksTakeTurns = true;
  pass.waitForEarlierBlocks(worker, index);
}

[[gnu::always_inline]] inline void Block::runWarp(Warp& warp) {
  for (LanePath& path : warp.paths) {
    if (path.state == PathState::asleep) path.state = PathState::ready;
  }
  sliceEnd = steps + sliceSteps;
  while (LanePath* next = nextPath(warp)) {
    const LanePath path = *next;
    *next = warp.paths.back();
    warp.paths.pop_back();
    const PathEnd end = runPath(*this, warp, path);
    if (end == PathEnd::mayCompleteCollective) completeCollectives(*this, warp);
    // runPath ends a time slice only at a backward branch. Recursion has none, so the steps are also limited here.
    if (end != PathEnd::sliceOver && steps < sliceEnd + sliceSteps) continue;
    idleRounds = 0;
    if (end != PathEnd::sliceOver || steps >= rotatesPathsUntil) return;
    // Let the warp's other paths run. This one may be spinning on a plain load, waiting for one of them.
    warp.paths.back().state = PathState::asleep;
    sliceEnd = steps + sliceSteps;
  }
}

BlockOutcome Block::run() try {
  while (!isAtGridBarrier) {
    bool canRun = false;
    const LanePath* waiting = nullptr;
    polledThisRound = false;
    for (Warp& warp : warps) {
      warp.clock.resume(steps);
      runWarp(warp);
      warp.clock.pause(steps);
    }
    for (const Warp& warp : warps) {
      for (const LanePath& path : warp.paths) {
        canRun |= path.state == PathState::ready || path.state == PathState::asleep;
        waiting = &path;
      }
    }
    if (waiting == nullptr) {
      events.blockFinished();
      worker.steps += steps;
      return BlockOutcome::finished;
    }
    if (!canRun) {
      events.allWaiting();
      isAtGridBarrier = waiting->state == PathState::atGridBarrier;
      if (!isAtGridBarrier) releaseBarrier();
    }
    pass.stopIfAbandoned();
    events.roundEnded();
    if (std::exchange(isRepeating, false)) return BlockOutcome::repeating;
    if (polledThisRound && ++idleRounds >= idleRoundsToStall) {
      idleRounds = 0;
      return BlockOutcome::stalled;
    }
  }
  return BlockOutcome::atGridBarrier;
} catch (const KernelStopped&) {
  events.aborting();
  throw;
}

void Block::releaseBarrier() {
  isAtGridBarrier = false;
  events.barrierPassed();
  std::optional<std::uint32_t> reduced;
  std::uint64_t lastArrival = 0;
  for (const Warp& warp : warps) lastArrival = std::max(lastArrival, warp.clock.cycles);
  for (Warp& warp : warps) {
    warp.clock.cycles = lastArrival;
    for (const LanePath& path : warp.paths) {
      const Instruction& barrier = path.instruction();
      if (barrier.resultCount != 0 && !reduced) reduced = reduceAtBarrier(*this, barrier.modeAs<BarrierKind>());
    }
    for (LanePath& path : warp.paths) {
      if (reduced) {
        const Step step(*this, warp, path);
        for (const Operand& result : step.instruction.results())
          forEachLane(path.lanes, [&](int lane) { step.set(result, lane, *reduced); });
      }
      path.state = PathState::ready;
      ++path.position;
    }
  }
}

}  // namespace gpulab::sim
