#include "observers/counters/traffic.h"

namespace gpulab::sim {

void TrafficCounter::count(const Access& access) {
  const Step& step = access.step;
  const bool reads = step.instruction.opcode == Opcode::load;
  (reads ? totals.bytesRead : totals.bytesWritten) += access.bytes * laneCount(access.lanes);
  if (access.region.allocation->isOnPeerOf(block.launch().device)) [[unlikely]]
    totals.peerBytes += access.bytes * (access.stride == 0 ? 1 : laneCount(access.lanes));
  if (!reads || step.instruction.strength == Strength::atomic) return;
  WarpReads& warp = warps[step.warp.index];
  if (access.lanes == step.warp.allLanes) {
    warp.byEachLane += access.bytes;
  } else {
    forEachLane(access.lanes, [&](int lane) { warp.addToLane(lane, access.bytes); });
  }
}

void TrafficCounter::textureFetched(const Access& texel, int lane) {
  const Step& step = texel.step;
  const int bytes = texel.bytes;
  totals.bytesRead += bytes;
  warps[step.warp.index].addToLane(lane, bytes);
}

void TrafficCounter::blockFinished() {
  for (WarpReads& warp : warps) {
    totals.mostBytesReadByAThread =
        std::max(totals.mostBytesReadByAThread, std::exchange(warp.byEachLane, 0) + warp.mostExtra);
    if (std::exchange(warp.mostExtra, 0) != 0) warp.extraByLane = {};
  }
}

void TrafficCounter::Shared::collect(Observations& observations) {
  report::Launch& profile = observations.profile;
  totals.forEach([&](const Totals& some) {
    profile.counters.bytesRead += some.bytesRead;
    profile.counters.bytesWritten += some.bytesWritten;
    observations.peerBytes += some.peerBytes;
    profile.mostBytesReadByAThread = std::max(profile.mostBytesReadByAThread, some.mostBytesReadByAThread);
  });
}

}  // namespace gpulab::sim
