// The global bytes that a kernel's source reads and writes. They are counted in every launch, from the checked build.
#pragma once

#include <bit>

#include "observers/observer.h"

namespace gpulab::sim {

class TrafficCounter : public Observer {
 public:
  struct Totals {
    std::uint64_t bytesRead = 0;
    std::uint64_t bytesWritten = 0;
    std::uint64_t peerBytes = 0;
    std::uint64_t mostBytesReadByAThread = 0;
  };

  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), totals(pass) {}
    void collect(Observations& observations);

    WorkerStates<Totals> totals;
  };

  TrafficCounter(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared), totals(shared.totals.of(block)), warps(block.warps.size()) {}

  void blockFinished();
  void textureFetched(const Access& texel, int lane);

  void accessed(const Access& access, LaneMask /*unchanged*/) {
    if (access.region.kind == RegionKind::global) count(access);
  }

 private:
  // Most loads are by a whole warp, and need no loop over its lanes.
  struct WarpReads {
    std::uint64_t byEachLane = 0;
    PerLane<std::uint64_t> extraByLane{};
    std::uint64_t mostExtra = 0;

    void addToLane(int lane, int bytes) { mostExtra = std::max(mostExtra, extraByLane[lane] += bytes); }
  };

  void count(const Access& access);

  Totals& totals;
  std::vector<WarpReads> warps;
};

}  // namespace gpulab::sim
