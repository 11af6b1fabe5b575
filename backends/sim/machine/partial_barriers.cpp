#include "machine/partial_barriers.h"

namespace gpulab::sim {
namespace {

std::uint64_t barrierNumber(const Step& step) { return step.get(step.source(0), firstLane(step.lanes)); }

}  // namespace

void arriveAtPartialBarrier(const Step& step, LanePath path) {
  Block& block = step.block;
  const std::uint64_t number = barrierNumber(step);
  std::uint64_t& arrivals = block.arrivalsAtPartialBarriers[number];
  block.events.partialBarrierReached(step, number, arrivals == 0);
  arrivals += std::popcount(step.lanes);

  const bool waits = step.instruction.mode != 0;
  path.state = waits ? PathState::atPartialBarrier : PathState::ready;
  path.position += waits ? 0 : 1;
  step.warp.paths.push_back(path);
  if (arrivals < step.get(step.source(1), firstLane(step.lanes))) return;

  arrivals = 0;
  for (Warp& warp : block.warps) {
    for (LanePath& waiting : warp.paths) {
      if (waiting.state != PathState::atPartialBarrier || barrierNumber(Step(block, warp, waiting)) != number) continue;
      block.events.partialBarrierPassed(Step(block, warp, waiting), number);
      waiting.state = PathState::ready;
      ++waiting.position;
    }
  }
}

}  // namespace gpulab::sim
