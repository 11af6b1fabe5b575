// The race checker's fast paths are logs of accesses that clearly cannot race with each other. Logging a warp's access
// is much cheaper than updating a shadow cell for each word. A log is replayed into the cells only when an access
// arrives that might race with it. This has what the two kinds of log share.
#pragma once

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

// One thread's access, as a log gives it back.
struct LoggedAccess {
  Epoch epoch;
  std::uint32_t barrierTime;
  std::uint16_t offset;  // In the page.
  std::uint8_t bytes;
  bool writes;
};

}  // namespace gpulab::sim
