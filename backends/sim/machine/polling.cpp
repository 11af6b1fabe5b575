#include "machine/polling.h"

#include <algorithm>

namespace gpulab::sim {

[[gnu::noinline]] void notePolling(const Access& access, LaneMask unchanged) {
  const Step& step = access.step;
  Warp& warp = step.warp;
  if (step.instruction.opcode != Opcode::load && unchanged != access.lanes) {
    warp.recentPolls = {};
    step.block.idleRounds = 0;
  } else if (step.instruction.resultUsed) {
    std::uint64_t poll = access.region.begin ^ access.lanes;
    forEachLane(access.lanes, [&](int lane) {
      poll = poll * 31 + access.offsets[lane] * 0x9e3779b97f4a7c15 + step.get(step.instruction.operands[0], lane);
    });
    if (std::ranges::count(warp.recentPolls, poll) != 0) {
      warp.isSpinning = true;
    } else {
      warp.recentPolls[warp.pollCount++ % warp.recentPolls.size()] = poll;
    }
  }
}

}  // namespace gpulab::sim
