#include "machine/memory_instructions.h"

#include <algorithm>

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
  if (opcode == Opcode::store || opcode == Opcode::storeFrame) return storeLanes(access, lanes);
  loadLanes(access, lanes);
  return 0;
}

LaneMask transferPageByPage(const Access& access, bool writes) {
  BlockEvents& events = access.step.block.events;
  LaneMask unchanged = 0;
  forEachPage(access, [&](std::size_t number, LaneMask lanes) {
    BufferPage& page = access.region.buffer->page(number);
    const std::scoped_lock lock(page.lock);
    if (writes) events.pageWillChange(access, page);
    unchanged |= transfer(access, lanes);
    events.pageAccessed(access, page, lanes, unchanged & lanes);
  });
  return unchanged;
}

void perform(const Access& access) {
  const Step& step = access.step;
  const RegionKind kind = access.region.kind;
  const bool writes = step.instruction.opcode != Opcode::load;
  // Other threads can observe the order of atomic and volatile accesses, so in global memory they follow block order.
  const bool isOrdered = step.instruction.strength >= Strength::volatileAccess &&
                         (kind == RegionKind::global || kind == RegionKind::shared);
  if (isOrdered && kind == RegionKind::global) step.block.waitForEarlierBlocks();

  if (!writes && kind == RegionKind::global) step.warp.clock.cycles += WarpClock::globalLoadCycles;
  const bool needsPages = kind == RegionKind::global && step.block.pass.needsPages(*access.region.buffer, writes);
  const LaneMask unchanged = needsPages ? transferPageByPage(access, writes) : transfer(access, access.lanes);
  step.block.events.accessed(access, unchanged);
  if (step.instruction.isAsynchronous && kind == RegionKind::shared) step.warp.asyncCopies.start(access);
  if (isOrdered) notePolling(access, unchanged);
}

// Fills in each lane's offset into the region, and returns the lanes whose access is valid there.
LaneMask findOffsets(const Step& step, const Region& region, LaneMask lanes, std::uint64_t* __restrict offsets) {
  const Instruction& instruction = step.instruction;
  const std::uint64_t bytes = instruction.accessBytes();
  const bool isReadOnly = region.kind == RegionKind::constant || region.kind == RegionKind::parameter;
  if (region.bytes < bytes || (region.allocation != nullptr && region.allocation->freed) ||
      (isReadOnly && instruction.opcode != Opcode::load)) {
    return 0;
  }
  const auto* bases = step.words<std::uint64_t>(step.source(0));
  const std::uint64_t shift = instruction.offset - region.begin;
  const std::uint64_t last = region.bytes - bytes;
  // An offset out of bounds sets the top bit of `offset` or `slack`. A misaligned access sets a low bit of `address`.
  const auto isBad = [&](std::uint64_t offset, std::uint64_t slack, std::uint64_t address) {
    return (offset | slack) >> 63 != 0 || (address & (instruction.alignment() - 1)) != 0;
  };
  std::uint64_t anyOffset = 0;
  std::uint64_t anySlack = 0;
  std::uint64_t anyAddress = 0;
  const auto visit = [&, begin = region.begin](int lane) {
    const std::uint64_t offset = offsets[lane] = bases[lane] + shift;
    anyOffset |= offset;
    anySlack |= last - offset;
    anyAddress |= offset + begin;
  };
  forAllLanes(lanes, visit);
  if (!isBad(anyOffset, anySlack, anyAddress)) return lanes;
  LaneMask good = 0;
  forEachLane(lanes, [&](int lane) {
    good |= isBad(offsets[lane], last - offsets[lane], offsets[lane] + region.begin) ? 0 : laneBit(lane);
  });
  return good;
}

}  // namespace

void accessMemory(const Step& step) {
  const Instruction& instruction = step.instruction;
  step.block.steps += extraStepsPerAccess;
  PerLane<std::uint64_t> offsets;
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const int lane = firstLane(remaining);
    const Address address = step.get(step.source(0), lane) + instruction.offset;
    const Region region = regionNear(step, address);
    const LaneMask good = findOffsets(step, region, remaining, offsets.data());
    if (!hasLane(good, lane)) {
      step.block.events.badAddress(step, region, lane, address);
      for (const Operand& result : instruction.results()) step.set(result, lane, 0);
    }
    if (good != 0) perform({step, region, good, instruction.accessBytes(), offsets.data()});
    remaining &= ~(good | laneBit(lane));
  }
}

void accessFrame(const Step& step) {
  PerLane<std::uint64_t> offsets;
  std::fill_n(offsets.begin(), step.block.warpSize, step.instruction.offset);
  const Region region = regionOf(step.frame, step.instruction.object);
  const Access access{step, region, step.lanes, step.instruction.elementBytes, offsets.data()};
  transfer(access, step.lanes);
  step.block.events.frameAccessed(access);
}

}  // namespace gpulab::sim
