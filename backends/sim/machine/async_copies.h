// A warp's asynchronous copies to shared memory. The bytes move at once; this remembers which copies the threads have
// not yet waited for.
#pragma once

#include <vector>

#include "machine/lanes.h"
#include "ptx/code/addresses.h"

namespace gpulab::sim {

struct Access;
struct Step;

class AsyncCopies {
 public:
  // The group counters need no reset, because only the differences between them are used.
  void clear() { copies.clear(); }
  void start(const Access& store);
  void commit(LaneMask lanes);
  void wait(const Step& step);

 private:
  struct Copy {
    const Instruction* store;
    Address region;
    LaneMask lanes;
    PerLane<std::int64_t> offsets;
    PerLane<std::int64_t> group;
  };

  std::vector<Copy> copies;
  PerLane<std::int64_t> groupsCommitted{};
};

}  // namespace gpulab::sim
