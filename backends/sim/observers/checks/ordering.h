// Happens-before among the threads of a launch: barriers, warp synchronisation, and fences with atomics.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "machine/lanes.h"
#include "ptx/code/addresses.h"

namespace gpulab::sim {

// Identifies an access: its thread, its site, and its block's logical time. Each synchronisation advances that time.
struct Epoch {
  std::uint32_t block;  // Counted from 1; 0 means no access.
  std::uint32_t time;
  std::uint16_t thread;
  Strength strength;
  bool repeated;  // Other threads wrote the same value, with nothing to order the writes.
  SiteId site;
};

constexpr std::uint32_t blockNumberOf(std::uint64_t index) { return index % UINT32_MAX + 1; }

struct SyncVariable;

// A sparse vector clock, with an entry for each signal and not for each thread. An entry says that the thread has
// acquired the first `releases` releases of that signal. An acquire therefore copies no clocks, and a counter that
// every block increments costs only linear time.
struct ClockEntry {
  const SyncVariable* signal;
  std::uint32_t releases;
};
using VectorClock = std::vector<ClockEntry>;

// A snapshot, taken at a fence, of everything that happens before the fence.
struct Fence {
  std::uint32_t block = 0;
  std::uint32_t barrierTime = 0;
  std::uint32_t thread = 0;
  std::uint32_t time = 0;
  FenceScope scope = FenceScope::block;
  // The thread's row of its warp's LaneClock. Empty without a __syncwarp since the last barrier.
  std::vector<std::uint32_t> laneTimes;
  VectorClock inherited;
};

// A synchronisation variable: a location that a thread wrote with an atomic or volatile access after a fence.
struct SyncVariable {
  struct Release {
    std::shared_ptr<const Fence> fence;
    std::uint32_t thread;
    std::uint32_t time;
  };
  std::vector<Release> releases;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> releasesByBlock;
  std::vector<std::uint32_t> releasesThatInherit;  // The releases whose fence had acquired some other signal.
};

// A matrix clock for one warp: the accesses of lane `other` before time seenBy(lane, other) happen before `lane`.
class LaneClock {
 public:
  void reset();
  void synchronize(LaneMask lanes, bool wholeWarp, std::uint32_t now);
  [[nodiscard]] std::uint32_t seenBy(int lane, int other) const {
    return pairs.empty() ? everyone : std::max(everyone, pairs[lane][other]);
  }
  [[nodiscard]] std::uint32_t seenByEveryone() const { return everyone; }
  [[nodiscard]] bool changedSince(std::uint32_t time) const { return latest > time; }

 private:
  std::uint32_t everyone = 0;
  std::uint32_t latest = 0;
  std::vector<PerLane<std::uint32_t>> pairs;
};

class HappensBefore {
 public:
  void reset(std::uint32_t blockNumber, int threadCount, int lanesPerWarp);

  void barrier();
  // A shuffle or a vote orders earlier reads, whose values the lanes already hold, but only __syncwarp orders writes.
  void warpMeets(int warp, LaneMask lanes, bool wholeWarp, bool ordersWrites);
  void fence(std::uint32_t thread, FenceScope scope);
  [[nodiscard]] bool hasFenced(std::uint32_t thread) const;
  void release(std::uint32_t thread, SyncVariable& signal);
  void acquire(std::uint32_t thread, const SyncVariable& signal);

  // Whether `earlier` happens before the thread's current access through warp synchronisation, or through a chain of
  // releases and acquires. The caller has already tested barriers and program order.
  [[nodiscard]] bool precedes(const Epoch& earlier, bool isRead, std::uint32_t thread) const;
  [[nodiscard]] std::uint32_t readsDoneInWarp(int warp) const { return warps[warp].reads.seenByEveryone(); }

  std::uint32_t block = 0;
  std::uint32_t now = 0;
  std::uint32_t barrierTime = 0;

 private:
  using Fences = std::array<std::shared_ptr<const Fence>, 2>;  // The latest of each scope.
  struct WarpOrder {
    LaneClock writes;
    LaneClock reads;
    std::array<LaneMask, 2> fencedSinceSync{};
  };
  struct ThreadOrder {
    VectorClock acquired;
    Fences fences;
  };

  ThreadOrder& threadOrder(std::uint32_t thread);
  [[nodiscard]] bool covers(const SyncVariable::Release& release, const Epoch& earlier) const;

  int warpSize = 0;
  std::vector<WarpOrder> warps;
  std::vector<ThreadOrder> threads;  // Empty until a thread fences or acquires.
  VectorClock common;                // What all threads have acquired, because one of them had before a barrier.
  Fences commonFences;
  std::array<bool, 2> fencedSinceBarrier{};
};

}  // namespace gpulab::sim
