#include "machine/partial_barriers.h"

namespace gpulab::sim {
namespace {

std::uint64_t barrierNumber(const Step& step) { return step.get(step.source(0), firstLane(step.lanes)); }

}  // namespace

// To the race checker, arriving is a fence and a signal, and leaving is reading that signal.
void arriveAtPartialBarrier(const Step& step, Path path) {
  Block& block = step.block;
  const std::uint64_t number = barrierNumber(step);
  Block::PartialBarrier& barrier = block.partialBarriers[number];
  if (barrier.arrived == 0) barrier.signal = &block.worker.signals.emplace_back();
  barrier.arrived += std::popcount(step.lanes);
  forEachLane(step.lanes, [&](int lane) {
    block.order.fence(step.warp.firstThread + lane, FenceScope::Block);
    block.order.release(step.warp.firstThread + lane, *barrier.signal);
  });
  const bool waits = step.instruction.mode != 0;
  path.state = waits ? PathState::AtPartialBarrier : PathState::Ready;
  path.position += waits ? 0 : 1;
  step.warp.paths.push_back(path);
  if (barrier.arrived < step.get(step.source(1), firstLane(step.lanes))) return;

  barrier.arrived = 0;
  for (Warp& warp : block.warps) {
    for (Path& waiting : warp.paths) {
      if (waiting.state != PathState::AtPartialBarrier || barrierNumber(Step(block, warp, waiting)) != number) continue;
      forEachLane(waiting.lanes, [&](int lane) { block.order.acquire(warp.firstThread + lane, *barrier.signal); });
      waiting.state = PathState::Ready;
      ++waiting.position;
    }
  }
}

}  // namespace gpulab::sim
