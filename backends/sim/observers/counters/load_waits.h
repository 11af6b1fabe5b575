// Counts where a warp would stall on global memory. On a GPU a load does not block: the warp stalls only when it needs
// the value, and one stall covers all of its outstanding loads. The schedules of the regions say where that is.
#pragma once

#include "ptx/code/instruction.h"

namespace gpulab::sim {

class LoadWaits {
 public:
  // Call before each instruction. `count` is given the site of each wait, some time after it has happened.
  template <class Count>
  void advance(const Instruction& instruction, Count count) {
    if (!entersRegion(instruction, region)) return;
    if (instruction.region != region) finish(count);
    region = instruction.region;
    ++runs;
  }

  // The waits of a loop are known only when it ends, since its length decides which of its unrolled copies run.
  template <class Count>
  void finish(Count count) {
    while (runs > 0) {
      const Schedule& schedule = region->scheduleFor(runs);
      runs -= schedule.iterations;
      if (hasLoads && schedule.waitForEarlierLoads) count(*schedule.waitForEarlierLoads);
      for (const SiteId site : schedule.loadWaits) count(site);
      hasLoads = schedule.leavesLoads || (hasLoads && !schedule.waitForEarlierLoads && schedule.loadWaits.empty());
    }
  }

 private:
  const CodeRegion* region = nullptr;
  std::uint64_t runs = 0;
  bool hasLoads = false;
};

}  // namespace gpulab::sim
