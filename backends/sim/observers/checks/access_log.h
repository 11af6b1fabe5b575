// The race checker's fast path: logs of accesses that clearly cannot race with each other. Logging a warp's access is
// much cheaper than updating a shadow cell for each word. The log is replayed into the cells only when an access
// arrives that might race with it.
#pragma once

#include <vector>

#include "machine/access.h"
#include "observers/checks/ordering.h"
#include "observers/finding_log.h"

namespace gpulab::sim {

// An access, together with the happens-before state of its block.
struct OrderedAccess {
  const Access& access;
  const HappensBefore& order;
  FindingLog& findings;

  // The epoch of the warp's first lane. Add a lane's number to `thread` to get that lane's epoch.
  [[nodiscard]] Epoch epoch() const {
    const Step& step = access.step;
    return {order.block, order.now,  static_cast<std::uint16_t>(step.warp.firstThread), step.instruction.strength,
            false,       step.site()};
  }
};

struct LoggedAccess {
  Epoch epoch;  // Of the warp's first lane.
  LaneMask lanes;
  std::uint32_t barrierTime;
  std::uint16_t bytes;
  bool writes;
};

// For a page of shared memory: logs the reads since the last barrier, as long as there has been no write since then.
class SharedReadLog {
 public:
  // Returns false if it cannot log the access. The caller must then drain the log into the cells, and check the access.
  bool add(const OrderedAccess& ordered, LaneMask lanes, bool writes);

  // Calls visit(access, offsetOfLane) for each, and empties the list.
  template <class Visit>
  void drain(Visit visit) {
    for (const Read& read : reads) visit(read.access, [&](int lane) { return read.offsets[lane]; });
    reads.clear();
  }

 private:
  struct Read {
    explicit Read(const LoggedAccess& access) : access(access) {}

    LoggedAccess access;
    PerLane<std::uint16_t> offsets;
  };
  std::vector<Read> reads;
  std::pair<std::uint32_t, std::uint32_t> interval;  // The block, and the time of its last barrier.
  bool writtenInInterval = false;
};

// For a page of global memory: logs plain accesses to consecutive elements, as long as no two threads conflict.
class StreamingLog {
 public:
  bool add(const OrderedAccess& ordered, LaneMask lanes, bool writes);

  template <class Visit>
  void drain(Visit visit) {
    for (const Run& run : runs) visit(run.access, [&](int lane) { return run.begin + lane * run.access.bytes; });
    runs = {};
  }

 private:
  struct Run {
    LoggedAccess access;
    std::uint16_t begin;
    std::uint16_t end;
  };
  std::vector<Run> runs;
  bool hasEnded = false;
};

}  // namespace gpulab::sim
