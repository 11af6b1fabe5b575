// A thread's asynchronous copies. The bytes move at once, but count as undefined until the thread has waited for them,
// and as written both when the copy starts and when that wait ends.
#pragma once

#include <functional>
#include <vector>

#include "machine/lanes.h"
#include "ptx/addresses.h"
#include "ptx/instruction.h"

namespace gpulab::sim {

struct Access;
struct Step;

// Those of one warp.
class AsyncCopies {
 public:
  void clear();
  // After the store to shared memory.
  void start(const Access& store);
  void commit(LaneMask lanes);
  // Calls `arrive` with the store of each copy that the wait completes.
  void wait(const Step& step, const std::function<void(const Access&)>& arrive);

 private:
  static constexpr int mostBytes = 16;

  struct Copy {
    const Instruction* store;
    Address region;
    LaneMask lanes;
    PerLane<std::uint64_t> offsets;
    PerLane<std::int64_t> group;
    PerLane<std::array<std::uint8_t, mostBytes>> stateOnArrival;
  };

  std::vector<Copy> copies;
  PerLane<std::int64_t> groupsCommitted{};
};

}  // namespace gpulab::sim
