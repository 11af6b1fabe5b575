#include "checks/async_copies.h"

#include "base/language/language.h"
#include "checks/undefined_values.h"
#include "machine/access.h"

namespace gpulab::sim {

// Only differences between group numbers matter, so those run on.
void AsyncCopies::clear() { copies.clear(); }

void AsyncCopies::start(const Access& store) {
  const Step& step = store.step;
  const int first = firstLane(store.lanes);
  const OriginId underWay = originAt(step, first, FindingKind::Uninitialized, [&](Finding& finding) {
    finding.message = tr("shared memory is used before the asynchronous copy to it has been waited for");
    finding.locations[0].label = tr("{} starts the copy here", step.threadName(first));
    finding.help = tr("commit the copy, wait for its group, and call __syncthreads() if other threads read it");
  });
  Copy& copy = copies.emplace_back(Copy{&step.instruction, store.region.begin, store.lanes, {}, {}, {}});
  forEachLane(store.lanes, [&](int lane) {
    copy.offsets[lane] = store.offsets[lane];
    copy.group[lane] = groupsCommitted[lane];
    std::uint8_t* state = store.region.state + store.offsets[lane];
    std::memcpy(copy.stateOnArrival[lane].data(), state, store.bytes);
    std::memset(state, underWay, store.bytes);
  });
}

void AsyncCopies::commit(LaneMask lanes) {
  forEachLane(lanes, [&](int lane) { ++groupsCommitted[lane]; });
}

void AsyncCopies::wait(const Step& step, const std::function<void(const Access&)>& arrive) {
  for (Copy& copy : copies) {
    LaneMask arriving = 0;
    forEachLane(copy.lanes & step.lanes, [&](int lane) {
      if (copy.group[lane] < groupsCommitted[lane] - step.instruction.offset) arriving |= laneBit(lane);
    });
    if (arriving == 0) continue;
    copy.lanes &= ~arriving;
    const Step store(step.block, step.warp, step.frame, *copy.store, arriving);
    const Region region = regionNear(store, copy.region);
    const int bytes = copy.store->accessBytes();
    forEachLane(arriving, [&](int lane) {
      std::memcpy(region.state + copy.offsets[lane], copy.stateOnArrival[lane].data(), bytes);
    });
    arrive({store, region, arriving, bytes, copy.offsets.data()});
  }
  std::erase_if(copies, [](const Copy& copy) { return copy.lanes == 0; });
}

}  // namespace gpulab::sim
