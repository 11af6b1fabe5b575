#include "observers/checks/ordering.h"

#include <algorithm>
#include <utility>

#include "base/utility/reversed.h"

namespace gpulab::sim {
namespace {

void joinOne(VectorClock& acquired, const ClockEntry& observed) {
  const auto known = std::ranges::find(acquired, observed.signal, &ClockEntry::signal);
  if (known == acquired.end()) {
    acquired.push_back(observed);
  } else {
    known->releases = std::max(known->releases, observed.releases);
  }
}

void joinAll(VectorClock& acquired, const VectorClock& more) {
  for (const ClockEntry& observed : more) joinOne(acquired, observed);
}

// The part of a sorted list of releases that lies in [first, end).
std::span<const std::uint32_t> between(const std::vector<std::uint32_t>& list, std::uint32_t first, std::uint32_t end) {
  return {std::ranges::lower_bound(list, first), std::ranges::lower_bound(list, end)};
}

}  // namespace

void LaneClock::reset() {
  everyone = latest = 0;
  pairs.clear();
}

void LaneClock::synchronize(LaneMask lanes, bool wholeWarp, std::uint32_t now) {
  latest = now;
  if (wholeWarp) {
    everyone = now;
    return;
  }
  pairs.resize(maxLanes);
  PerLane<std::uint32_t> joined{};
  forEachLane(lanes, [&](int lane) {
    for (int other = 0; other < maxLanes; ++other) joined[other] = std::max(joined[other], pairs[lane][other]);
  });
  forEachLane(lanes, [&](int lane) { joined[lane] = now; });
  forEachLane(lanes, [&](int lane) { pairs[lane] = joined; });
}

void HappensBefore::reset(std::uint32_t blockNumber, int threadCount, int lanesPerWarp) {
  block = blockNumber;
  now = barrierTime = 0;
  warpSize = lanesPerWarp;
  warps.resize((threadCount + warpSize - 1) / warpSize);
  for (WarpOrder& warp : warps) {
    warp.writes.reset();
    warp.reads.reset();
    warp.fencedSinceSync = {};
  }
  threads.clear();
  common.clear();
  commonFences = {};
  fencedSinceBarrier = {};
}

HappensBefore::ThreadOrder& HappensBefore::threadOrder(std::uint32_t thread) {
  threads.resize(warps.size() * warpSize);
  return threads[thread];
}

void HappensBefore::barrier() {
  barrierTime = ++now;
  for (ThreadOrder& thread : threads) {
    joinAll(common, thread.acquired);
    thread.acquired.clear();
  }
  // If a thread fenced before this barrier, any thread may do the release after it. So the block gets a common fence.
  for (const FenceScope scope : {FenceScope::block, FenceScope::device}) {
    if (!std::exchange(fencedSinceBarrier[static_cast<int>(scope)], false)) continue;
    commonFences[static_cast<int>(scope)] = std::make_shared<Fence>(Fence{block, now, 0, 0, scope, {}, common});
  }
}

void HappensBefore::warpMeets(int warp, LaneMask lanes, bool wholeWarp, bool ordersWrites) {
  ++now;
  warps[warp].reads.synchronize(lanes, wholeWarp, now);
  if (ordersWrites) warps[warp].writes.synchronize(lanes, wholeWarp, now);
  if (threads.empty()) return;

  const std::span warpThreads = std::span(threads).subspan(warp * warpSize, warpSize);
  VectorClock joined;
  forEachLane(lanes, [&](int lane) { joinAll(joined, warpThreads[lane].acquired); });
  forEachLane(lanes, [&](int lane) { warpThreads[lane].acquired = joined; });
  // As at a barrier: if one of these lanes has fenced, any of them may do the release afterwards.
  for (const FenceScope scope : {FenceScope::block, FenceScope::device}) {
    const auto which = static_cast<int>(scope);
    if (!ordersWrites || (warps[warp].fencedSinceSync[which] & lanes) == 0) continue;
    fence(warp * warpSize + firstLane(lanes), scope);
    forEachLane(lanes,
                [&](int lane) { warpThreads[lane].fences[which] = warpThreads[firstLane(lanes)].fences[which]; });
    warps[warp].fencedSinceSync[which] &= ~lanes;
  }
}

void HappensBefore::fence(std::uint32_t thread, FenceScope scope) {
  Fence fence{block, barrierTime, thread, ++now, scope, {}, common};
  joinAll(fence.inherited, threadOrder(thread).acquired);
  const LaneClock& clock = warps[thread / warpSize].writes;
  for (int other = 0; other < warpSize && clock.changedSince(barrierTime); ++other) {
    fence.laneTimes.push_back(clock.seenBy(static_cast<int>(thread) % warpSize, other));
  }
  threads[thread].fences[static_cast<int>(scope)] = std::make_shared<Fence>(std::move(fence));
  fencedSinceBarrier[static_cast<int>(scope)] = true;
  warps[thread / warpSize].fencedSinceSync[static_cast<int>(scope)] |= laneBit(static_cast<int>(thread) % warpSize);
}

bool HappensBefore::hasFenced(std::uint32_t thread) const {
  return !threads.empty() && (threads[thread].fences != Fences{} || commonFences != Fences{});
}

void HappensBefore::release(std::uint32_t thread, SyncVariable& signal) {
  for (const Fences* fences : {&commonFences, &threads[thread].fences}) {
    for (const std::shared_ptr<const Fence>& fence : *fences) {
      if (!fence || (!signal.releases.empty() && signal.releases.back().fence == fence)) continue;
      signal.releasesByBlock[block].push_back(signal.releases.size());
      if (std::ranges::any_of(fence->inherited, [&](const ClockEntry& other) { return other.signal != &signal; })) {
        signal.releasesThatInherit.push_back(signal.releases.size());
      }
      signal.releases.push_back({fence, thread, now});
    }
  }
}

void HappensBefore::acquire(std::uint32_t thread, const SyncVariable& signal) {
  joinOne(threadOrder(thread).acquired, {&signal, static_cast<std::uint32_t>(signal.releases.size())});
}

bool HappensBefore::covers(const SyncVariable::Release& release, const Epoch& earlier) const {
  const Fence& fence = *release.fence;
  if (fence.scope == FenceScope::block && fence.block != block) return false;
  if (earlier.time < fence.barrierTime || (earlier.thread == fence.thread && earlier.time < fence.time)) return true;
  // A release also covers the releasing thread's atomics up to that time, including the one that did the release.
  if (earlier.strength == Strength::atomic && earlier.thread == release.thread && earlier.time <= release.time) {
    return true;
  }
  const std::uint32_t lane = earlier.thread - fence.thread / warpSize * warpSize;
  return lane < fence.laneTimes.size() && earlier.time < fence.laneTimes[lane];
}

bool HappensBefore::precedes(const Epoch& earlier, bool isRead, std::uint32_t thread) const {
  const int warp = static_cast<int>(thread) / warpSize;
  if (earlier.block == block && earlier.thread / warpSize == warp) {
    const LaneClock& clock = isRead ? warps[warp].reads : warps[warp].writes;
    if (earlier.time < clock.seenBy(static_cast<int>(thread) % warpSize, earlier.thread % warpSize)) return true;
  }
  if (threads.empty()) return false;

  VectorClock pending = threads[thread].acquired;
  pending.insert(pending.end(), common.begin(), common.end());
  std::unordered_map<const SyncVariable*, std::uint32_t> searched;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const SyncVariable& signal = *pending[next].signal;
    const std::uint32_t end = pending[next].releases;
    const std::uint32_t first = searched[&signal];
    if (first >= end) continue;
    searched[&signal] = end;
    if (const auto own = signal.releasesByBlock.find(earlier.block); own != signal.releasesByBlock.end()) {
      for (const std::uint32_t release : reversed(between(own->second, first, end))) {
        if (covers(signal.releases[release], earlier)) return true;
      }
    }
    for (const std::uint32_t release : between(signal.releasesThatInherit, first, end)) {
      const VectorClock& inherited = signal.releases[release].fence->inherited;
      pending.insert(pending.end(), inherited.begin(), inherited.end());
    }
  }
  return false;
}

}  // namespace gpulab::sim
