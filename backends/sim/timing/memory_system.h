// The memory that one SM sees: its shared memory and L1, and its share of L2 and DRAM.
#pragma once

#include "timing/gpu_timing.h"
#include "timing/ledger.h"
#include "timing/line_cache.h"

namespace gpulab::sim {

// What a replay of one SM must know of the rest of the launch.
struct Surroundings {
  // For each sector that an access stream requests.
  struct DramShare {
    double misses = 0;
    double cycles = 0;
  };

  const GpuTiming& timing;
  double busySms = 1;  // How many SMs share L2 and DRAM.
  double l1Bytes = 0;
  std::vector<DramShare> dramByStream{};
  double dramQueueCycles = 0;
  double cyclesPerAtomicPass = 0;  // Of the whole GPU, given how the atomics of the launch contend.
};

struct AccessTimes {
  double accepted;  // The request has left the warp's queue.
  double done;      // A load's data has arrived, or a store has left the SM.
  Limiter stall;    // What a warp that waits for the data is waiting for.
};

class MemorySystem {
 public:
  MemorySystem(const Surroundings& surroundings, Ledger& ledger);

  AccessTimes access(const MachineOp& op, RegionKind kind, int wavefronts, std::span<const LineUse> lines, double now);
  // The pipe to L1 also carries shuffles. Returns when the request is through.
  double usePipe(Limiter limiter, SiteId site, double now, double cycles);
  double spill(const MachineOp& op, double now);

 private:
  struct Line {
    std::uint8_t sectors = 0;
    double arrival = 0;
  };

  double use(Server& server, Limiter limiter, SiteId site, double now, double cycles);
  AccessTimes accessShared(const MachineOp& op, int wavefronts, double now);
  double read(const MachineOp& op, bool isGlobal, std::span<const LineUse> lines, double now);
  double write(const MachineOp& op, bool isGlobal, std::span<const LineUse> lines, double now);
  double useDram(const MachineOp& op, AccessStream stream, std::span<const LineUse> lines, double now);

  const Surroundings& surroundings_;
  const GpuTiming& timing_;
  Ledger& ledger_;
  LineCache<Line> l1_;
  Server pipe_, constants_, readPort_, writePort_, l2_, dram_, atomics_;
  std::vector<double> missesOwed_;  // By access stream: sectors that miss L2 on average, and have not yet done so.
  double dramLoad_ = 0;             // The share of the recent past in which DRAM was busy.
  double dramLoadTime_ = 0;
};

}  // namespace gpulab::sim
