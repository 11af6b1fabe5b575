#include "machine/async_copies.h"

#include "machine/access.h"

namespace gpulab::sim {

[[gnu::noinline]] void AsyncCopies::start(const Access& store) {
  Copy& copy = copies.emplace_back(Copy{&store.step.instruction, store.region.begin, store.lanes, {}, groupsCommitted});
  forEachLane(store.lanes, [&](int lane) { copy.offsets[lane] = store.offsets[lane]; });
}

void AsyncCopies::commit(LaneMask lanes) {
  forEachLane(lanes, [&](int lane) { ++groupsCommitted[lane]; });
}

void AsyncCopies::wait(const Step& step) {
  for (Copy& copy : copies) {
    LaneMask arriving = 0;
    forEachLane(copy.lanes & step.lanes, [&](int lane) {
      if (groupsCommitted[lane] - copy.group[lane] > step.instruction.offset) arriving |= laneBit(lane);
    });
    if (arriving == 0) continue;
    copy.lanes &= ~arriving;
    const Step store(step.block, step.warp, step.frame, *copy.store, arriving);
    const Region region = regionNear(store, copy.region);
    step.block.events.copyArrived({store, region, arriving, copy.store->accessBytes(), {copy.offsets.data()}});
  }
  std::erase_if(copies, [](const Copy& copy) { return copy.lanes == 0; });
}

}  // namespace gpulab::sim
