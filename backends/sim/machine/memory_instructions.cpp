#include "machine/memory_instructions.h"

#include <mutex>

#include "machine/polling.h"

namespace gpulab::sim {
namespace {

// An access is slower to simulate than arithmetic. Charging more for it makes the step budget last about the same time
// for any loop.
constexpr int extraStepsPerAccess = 8;

// Returns the lanes that wrote, and did not change memory.
LaneMask transfer(const Access& access, LaneMask lanes) {
  const Opcode opcode = access.step.instruction.opcode;
  if (opcode == Opcode::atomic) return updateLanes(access, lanes);
  if (opcode == Opcode::store) return storeLanes(access, lanes);
  loadLanes(access, lanes);
  return 0;
}

LaneMask transferPageByPage(const Access& access, bool writes) {
  BlockEvents& events = access.step.block.events;
  LaneMask unchanged = 0;
  forEachPage(access, [&](std::size_t number, LaneMask lanes) {
    BufferPage& page = access.region.buffer->page(number);
    const std::scoped_lock lock(page.lock);
    if (writes) events.pageWillChange(page);
    unchanged |= transfer(access, lanes);
    events.pageAccessed(access, page, lanes, unchanged & lanes);
  });
  return unchanged;
}

LaneMask transferGlobal(const Access& access) {
  const Step& step = access.step;
  Block& block = step.block;
  const Opcode opcode = step.instruction.opcode;
  const bool writes = opcode != Opcode::load;
  if (opcode == Opcode::atomic && block.worker.deferredAtomics.add(access)) return 0;
  // Other threads can observe the order of atomic and volatile accesses, so they follow the order of the blocks.
  if (step.instruction.strength >= Strength::volatileAccess) block.waitForEarlierBlocks();
  if (!writes) step.warp.clock.cycles += WarpClock::globalLoadCycles;
  return block.pass.needsPages(*access.region.buffer, writes) ? transferPageByPage(access, writes)
                                                              : transfer(access, access.lanes);
}

void perform(const Access& access) {
  const Step& step = access.step;
  const Instruction& instruction = step.instruction;
  const RegionKind kind = access.region.kind;
  if (Buffer* buffer = access.region.buffer) {
    if (instruction.opcode != Opcode::store) buffer->noteAccess(false);
    if (instruction.opcode != Opcode::load) buffer->noteAccess(true);
  }
  const LaneMask unchanged = kind == RegionKind::global ? transferGlobal(access) : transfer(access, access.lanes);
  step.block.events.accessed(access, unchanged);
  if (instruction.isAsynchronous && kind == RegionKind::shared) step.warp.asyncCopies.start(access);
  if (instruction.strength >= Strength::volatileAccess && (kind == RegionKind::global || kind == RegionKind::shared))
    notePolling(access, unchanged);
}

// Whether all of its lanes are inside the region, and aligned. It must have a pattern.
bool fitsRegion(const Access& access, int alignment) {
  const AddressPattern& pattern = *access.pattern;
  const std::uint64_t origin = access.offsets.origin, last = access.region.bytes - access.bytes;
  return access.region.bytes >= static_cast<std::size_t>(access.bytes) && origin <= last &&
         0 - static_cast<std::uint64_t>(pattern.least) <= origin &&
         static_cast<std::uint64_t>(pattern.most) <= last - origin &&
         (((access.region.begin + origin) | pattern.lowBits) & (alignment - 1)) == 0;
}

Access describeAccess(const Step& step, const Region& region, LaneMask lanes, const Address* bases, int bytes) {
  std::vector<AddressPattern>& patterns = step.block.patterns;
  AddressPattern& pattern =
      step.instruction.pattern < patterns.size() ? patterns[step.instruction.pattern] : patterns[0];
  pattern.update(bases, lanes);
  const bool isOneLane = (lanes & (lanes - 1)) == 0;
  return {step,
          region,
          lanes,
          bytes,
          {pattern.distances.data(), bases[firstLane(lanes)] + step.instruction.offset - region.begin},
          isOneLane ? bytes : pattern.stride,
          &pattern};
}

// The shared array or the buffer that the address is near, if a load from there needs no locks. Otherwise null.
const Region* unlockedRegionNear(Block& block, Address address) {
  if (windowOf(address) == Window::shared) {
    const Address number = sharedArrayAt(address);
    return number < block.sharedRegions.size() ? &block.sharedRegions[number] : nullptr;
  }
  const Buffer* buffer = block.worker.recentBufferAt(address);
  return buffer != nullptr && buffer->isOnlyRead() && !block.launch().mayOverlap ? &buffer->region : nullptr;
}

// Those of the access's lanes that may make it.
LaneMask validLanes(const Access& access) {
  const Region& region = access.region;
  const Instruction& instruction = access.step.instruction;
  const bool isReadOnly = region.kind == RegionKind::constant || region.kind == RegionKind::parameter;
  if (region.bytes < static_cast<std::size_t>(access.bytes) || (isReadOnly && instruction.opcode != Opcode::load) ||
      (region.buffer != nullptr && !region.buffer->isUsable())) {
    return 0;
  }
  const std::uint64_t last = region.bytes - access.bytes;
  const int alignment = instruction.alignment();
  const auto isValid = [&](int lane) {
    return access.offsets[lane] <= last && ((region.begin + access.offsets[lane]) & (alignment - 1)) == 0;
  };
  if (fitsRegion(access, alignment)) return access.lanes;
  LaneMask valid = 0;
  forEachLane(access.lanes, [&](int lane) { valid |= isValid(lane) ? laneBit(lane) : 0; });
  return valid;
}

[[gnu::noinline]] const Address* withoutRowTags(const Step& step, const Address* bases, LaneMask lanes,
                                                PerLane<Address>& untagged) {
  forEachLane(lanes, [&](int lane) {
    const Address tags = rowTagsIn(bases[lane] + step.instruction.offset);
    untagged[lane] = bases[lane] - tags;
    const Address address = untagged[lane] + step.instruction.offset;
    if (tags != 0) step.block.events.rowLeft(step, regionNear(step, address), lane, address, tags != rowTag);
  });
  return untagged.data();
}

}  // namespace

// The observers are inlined into this, except for their slow or rare parts, which are marked noinline.
[[gnu::flatten, gnu::noinline]] void accessMemory(const Step& step) {
  const Instruction& instruction = step.instruction;
  step.block.steps += extraStepsPerAccess;
  const auto* bases = step.words<Address>(step.source(0));
  alignas(LaneStorage) PerLane<Address> untagged;
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const int lane = firstLane(remaining), bytes = instruction.accessBytes();
    if (rowTagsIn(bases[lane] + instruction.offset) != 0) [[unlikely]]
      bases = withoutRowTags(step, bases, remaining, untagged);
    const Address address = bases[lane] + instruction.offset;
    const Region& region = borrowRegionNear(step, address);
    Access access = describeAccess(step, region, remaining, bases, bytes);
    access.lanes = validLanes(access);
    if (access.lanes != remaining) {
      access.stride.reset();
      access.pattern = nullptr;
    }
    if (!hasLane(access.lanes, lane)) {
      step.block.events.badAddress(step, region, lane, address);
      for (const Operand& result : instruction.results()) step.set(result, lane, 0);
    }
    if (access.lanes != 0) perform(access);
    remaining &= ~(access.lanes | laneBit(lane));
  }
}

// Most accesses are plain loads, from shared memory or from a buffer that nothing writes.
[[gnu::flatten, gnu::noinline]] void loadFromMemory(const Step& step) {
  const Instruction& load = step.instruction;
  Block& block = step.block;
  const auto* bases = step.words<Address>(step.source(0));
  const Region* region = load.strength == Strength::plain
                             ? unlockedRegionNear(block, bases[firstLane(step.lanes)] + load.offset)
                             : nullptr;
  if (region == nullptr) [[unlikely]]
    return accessMemory(step);
  const Access access = describeAccess(step, *region, step.lanes, bases, load.accessBytes());
  if (!fitsRegion(access, load.alignment())) [[unlikely]]
    return accessMemory(step);
  block.steps += extraStepsPerAccess;
  if (region->kind == RegionKind::global) step.warp.clock.cycles += WarpClock::globalLoadCycles;
  load.elementBytes == 4 && load.elementCount == 1 ? loadWords(access) : loadLanes(access, access.lanes);
  block.events.loadedPlainly(access);
}

void accessFrame(const Step& step) {
  transferAtFixedOffset(step);
  step.block.events.frameAccessed(step);
}

void clearLocalObject(const Step& step) {
  const LocalObject& object = step.frame.function->objects[step.instruction.object];
  LocalMemory(step.frame.locals.data(), step.block.warpSize).clear(object.offset, object.bytes, step.writableLanes());
  step.block.events.localCleared(step, object);
}

}  // namespace gpulab::sim
