#include "observers/checks/access_log.h"

#include <algorithm>

#include "machine/access.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostSharedReads = 2048;
constexpr std::size_t mostRuns = 96;

LoggedAccess logEntryFor(const OrderedAccess& ordered, LaneMask lanes, bool writes) {
  return {ordered.epoch(), lanes, ordered.order.barrierTime, static_cast<std::uint16_t>(ordered.access.bytes), writes};
}

bool isConsecutive(const Access& access, LaneMask lanes) {
  if ((lanes & (lanes + 1)) != 0) return false;
  const std::uint64_t* offsets = access.offsets;
  std::uint64_t differences = 0;
  forAllLanes(lanes,
              [&, bytes = access.bytes](int lane) { differences |= (offsets[lane] - lane * bytes) ^ offsets[0]; });
  return differences == 0;
}

}  // namespace

bool SharedReadLog::add(const OrderedAccess& ordered, LaneMask lanes, bool writes) {
  const Access& access = ordered.access;
  const std::pair now(ordered.order.block, ordered.order.barrierTime);
  if (std::exchange(interval, now) != now) {
    reads.clear();
    writtenInInterval = false;
  }
  writtenInInterval |= writes;
  if (writtenInInterval || reads.size() == mostSharedReads) return false;
  Read& read = reads.emplace_back(logEntryFor(ordered, lanes, writes));
  const std::size_t start = access.region.offsetInShared;
  const std::uint64_t* offsets = access.offsets;
  forAllLanes(lanes, [&](int lane) { read.offsets[lane] = (start + offsets[lane]) % watchedPageBytes; });
  return true;
}

bool StreamingLog::add(const OrderedAccess& ordered, LaneMask lanes, bool writes) {
  const Access& access = ordered.access;
  hasEnded = hasEnded || runs.size() == mostRuns || access.step.instruction.strength != Strength::plain ||
             !isConsecutive(access, lanes);
  if (hasEnded) return false;
  const auto begin = static_cast<std::uint16_t>(access.offsets[0] % watchedPageBytes);
  const auto end = static_cast<std::uint16_t>(begin + std::countr_one(lanes) * access.bytes);
  const Run added{logEntryFor(ordered, lanes, writes), begin, end};
  hasEnded = std::ranges::any_of(runs, [&](const Run& run) {
    if (run.end <= begin || end <= run.begin || (!writes && !run.access.writes)) return false;
    const Epoch& epoch = run.access.epoch;
    const bool sameThreads = epoch.block == added.access.epoch.block && epoch.thread == added.access.epoch.thread;
    return !sameThreads || run.begin != begin || run.access.bytes != access.bytes;
  });
  if (!hasEnded) runs.push_back(added);
  return !hasEnded;
}

}  // namespace gpulab::sim
