// Happens-before among the threads of a launch: barriers, warp synchronisation, and fences with atomics.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "machine/lanes.h"
#include "ptx/code/addresses.h"

namespace gpulab::sim {

// Who made an access, and when by its block's clock, which ticks at each synchronisation.
struct Epoch {
  std::uint32_t block;  // Counted from 1; 0 means no access.
  std::uint32_t time;
  std::uint16_t thread;
  Strength strength;
  bool repeated;  // Other threads wrote the same value at the same time.
  SiteId site;
};

struct Signal;

// A sparse vector clock, with an entry for each signal and not for each thread: a thread has acquired the first so many
// releases of each. Acquiring then copies no clocks, so a counter that every block increments costs linear time.
struct Observed {
  const Signal* signal;
  std::uint32_t releases;
};
using VectorClock = std::vector<Observed>;

// All that had happened before a fence, as its thread knew.
struct Fence {
  std::uint32_t block = 0;
  std::uint32_t barrierTime = 0;
  std::uint32_t thread = 0;
  std::uint32_t time = 0;
  FenceScope scope = FenceScope::block;
  std::vector<std::uint32_t> laneTimes;  // Of its warp; empty if the warp has not synchronised since the barrier.
  VectorClock inherited;
};

// A synchronisation variable: a location that was written atomically after a fence.
struct Signal {
  struct Release {
    std::shared_ptr<const Fence> fence;
    std::uint32_t thread;
    std::uint32_t time;
  };
  std::vector<Release> releases;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> releasesByBlock;
  std::vector<std::uint32_t> releasesThatInherit;  // From other signals.
};

// For each pair of a warp's lanes, the time before which one's accesses are visible to the other.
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

class BlockOrder {
 public:
  void reset(std::uint32_t blockNumber, int threadCount, int lanesPerWarp);

  void barrier();
  // A shuffle or a vote orders earlier reads, whose values the lanes already hold, but only __syncwarp orders writes.
  void warpMeets(int warp, LaneMask lanes, bool wholeWarp, bool ordersWrites);
  void fence(std::uint32_t thread, FenceScope scope);
  [[nodiscard]] bool hasFenced(std::uint32_t thread) const;
  void release(std::uint32_t thread, Signal& signal);
  void acquire(std::uint32_t thread, const Signal& signal);

  // Whether an access that no barrier orders before `thread` is ordered in some other way.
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
  [[nodiscard]] bool covers(const Signal::Release& release, const Epoch& earlier) const;

  int warpSize = 0;
  std::vector<WarpOrder> warps;
  std::vector<ThreadOrder> threads;  // Empty until a thread fences or acquires.
  VectorClock common;                // What a barrier has passed on to every thread.
  Fences commonFences;
  std::array<bool, 2> fencedSinceBarrier{};
};

}  // namespace gpulab::sim
