#include "machine/memory_instructions.h"

#include <algorithm>

#include "checks/bad_addresses.h"

namespace gpulab::sim {
namespace {

// So that the step budget stands for about the same time, whatever a loop does.
constexpr int extraStepsPerAccess = 8;

// Returns the lanes that wrote, and did not change memory.
LaneMask transfer(const Access& access, LaneMask lanes) {
  const Opcode opcode = access.step.instruction.opcode;
  if (opcode == Opcode::Atomic) return updateLanes(access, lanes);
  if (opcode == Opcode::Store || opcode == Opcode::StoreFrame) return storeLanes(access, lanes);
  loadLanes(access, lanes);
  return 0;
}

void checkRaces(const Access& access, RaceShadow& shadow, LaneMask lanes, LaneMask unchanged) {
  const Opcode opcode = access.step.instruction.opcode;
  // An atomic that changes nothing, such as a failed compare-and-swap, only reads.
  const LaneMask reading = opcode == Opcode::Load ? lanes : opcode == Opcode::Atomic ? unchanged : 0;
  if (reading != 0) shadow.read(access, reading);
  if (reading != lanes) shadow.write(access, lanes & ~reading, unchanged);
}

// Visits, in order, each run of lanes that stays in one page.
template <class Visit>
void forEachPage(const Access& access, Visit visit) {
  const std::uint64_t* offsets = access.offsets;
  const std::size_t start = access.region.watchedOffset;
  const std::size_t first = start + offsets[firstLane(access.lanes)];
  std::size_t differences = 0;
  forAllLanes(access.lanes, [&](int lane) { differences |= (start + offsets[lane]) ^ first; });
  if (differences < watchedPageBytes) return visit(first >> watchedPageBits, access.lanes);
  for (LaneMask remaining = access.lanes; remaining != 0;) {
    const std::size_t page = (start + offsets[firstLane(remaining)]) >> watchedPageBits;
    LaneMask rest = remaining;
    while (rest != 0 && (start + offsets[firstLane(rest)]) >> watchedPageBits == page) rest &= rest - 1;
    visit(page, remaining & ~rest);
    remaining = rest;
  }
}

// A volatile flag is how a kernel talks to the host. An atomic is for other threads, unless it is one for the system.
Sharing sharingOf(const Instruction& instruction) {
  if (instruction.strength < Strength::Volatile) return Sharing::Nobody;
  return instruction.opcode != Opcode::Atomic || instruction.isSystemWide ? Sharing::HostToo : Sharing::OtherKernels;
}

void markTouched(const Access& access, BufferPage& page, LaneMask lanes) {
  const Instruction& instruction = access.step.instruction;
  const SiteId site = access.step.site();
  const bool writes = instruction.opcode != Opcode::Load;
  const Sharing sharing = sharingOf(instruction);
  auto touch = std::ranges::find(page.touches, std::tuple(site, writes, sharing), &Touch::kind);
  if (touch == page.touches.end()) touch = page.touches.insert(touch, {site, writes, sharing, {}});
  forEachLane(lanes, [&](int lane) { touch->bytes.insert(access.offsets[lane] % watchedPageBytes, access.bytes); });
}

void countTraffic(const Access& access) {
  const Step& step = access.step;
  Traffic& traffic = step.block.worker.traffic;
  const bool reads = step.instruction.opcode == Opcode::Load;
  (reads ? traffic.bytesRead : traffic.bytesWritten) += access.bytes * std::popcount(access.lanes);
  if (!reads || step.instruction.strength == Strength::Atomic) return;
  if (access.lanes == step.warp.allLanes) {
    step.warp.bytesReadByEachLane += access.bytes;
  } else {
    forEachLane(access.lanes, [&](int lane) { step.warp.countRead(lane, access.bytes); });
  }
}

LaneMask accessGlobal(const Access& access) {
  Block& block = access.step.block;
  const PassPlan& plan = block.pass.plan;
  Buffer& buffer = *access.region.buffer;
  const bool writes = access.step.instruction.opcode != Opcode::Load;
  const bool watched =
      !plan.counting && buffer.claim(writes ? BufferUse::Watched : BufferUse::OnlyRead) == BufferUse::Watched;
  if (writes && !watched && !plan.counting) throw Restart{&buffer.allocation};
  const bool marks = block.launch().mayOverlap && !plan.counting;
  countTraffic(access);
  if (!watched && !writes && !marks) return transfer(access, access.lanes);

  LaneMask unchanged = 0;
  forEachPage(access, [&](std::size_t number, LaneMask lanes) {
    BufferPage& page = buffer.page(number);
    const std::scoped_lock lock(page.lock);
    if (writes && !page.isSaved && (!plan.careful || plan.counting)) buffer.save(page, block.worker.arena);
    unchanged |= transfer(access, lanes);
    if (watched) checkRaces(access, page.races, lanes, unchanged & lanes);
    if (marks) markTouched(access, page, lanes);
  });
  if (writes && unchanged != access.lanes) ++block.worker.globalChanges;
  return unchanged;
}

void checkSharedRaces(const Access& access, LaneMask unchanged) {
  Block& block = access.step.block;
  if (block.sharedRaces.size() == 1) {
    checkRaces(access, block.sharedRaces[0], access.lanes, unchanged);
  } else {
    forEachPage(access, [&](std::size_t page, LaneMask lanes) {
      checkRaces(access, block.sharedRaces[page], lanes, unchanged & lanes);
    });
  }
}

LaneMask accessShared(const Access& access) {
  const LaneMask unchanged = transfer(access, access.lanes);
  if (!access.step.block.pass.checking) return unchanged;
  checkSharedRaces(access, unchanged);
  if (access.step.instruction.isAsynchronous) access.step.warp.asyncCopies.start(access);
  return unchanged;
}

// Atomic and volatile accesses carry what their threads have fenced to the threads that read them.
void passSignals(const Access& access, LaneMask unchanged) {
  const Step& step = access.step;
  Block& block = step.block;
  auto& signals = access.region.kind == RegionKind::Shared ? block.sharedSignals : block.pass.globalSignals;
  const Opcode opcode = step.instruction.opcode;
  const LaneMask writing = opcode == Opcode::Load ? 0
                           : opcode == Opcode::Atomic && step.instruction.modeAs<AtomicKind>() == AtomicKind::Cas
                               ? ~unchanged
                               : ~LaneMask{0};
  forEachLane(access.lanes, [&](int lane) {
    const std::uint32_t thread = step.warp.firstThread + lane;
    const Address address = access.region.begin + access.offsets[lane];
    if (step.instruction.resultUsed && !signals.empty()) {
      if (const auto found = signals.find(address); found != signals.end()) block.order.acquire(thread, *found->second);
    }
    if (!hasLane(writing, lane) || !block.order.hasFenced(thread)) return;
    Signal*& signal = signals[address];
    if (signal == nullptr) signal = &block.worker.signals.emplace_back();
    block.order.release(thread, *signal);
  });
}

void notePolling(const Access& access, LaneMask unchanged) {
  const Step& step = access.step;
  Warp& warp = step.warp;
  if (step.instruction.opcode != Opcode::Load && unchanged != access.lanes) {
    warp.recentPolls = {};
    step.block.idleRounds = 0;
  } else if (step.instruction.resultUsed) {
    std::uint64_t poll = access.region.begin ^ access.lanes;
    forEachLane(access.lanes, [&](int lane) {
      poll = poll * 31 + access.offsets[lane] * 0x9e3779b97f4a7c15 + step.get(step.instruction.operands[0], lane);
    });
    if (std::ranges::count(warp.recentPolls, poll) != 0) {
      warp.isSpinning = true;
    } else {
      warp.recentPolls[warp.pollCount++ % warp.recentPolls.size()] = poll;
    }
  }
}

void perform(const Access& access) {
  const Step& step = access.step;
  const RegionKind kind = access.region.kind;
  if (step.block.pass.plan.counting) countAccess(access);
  if (kind != RegionKind::Global && kind != RegionKind::Shared) {
    transfer(access, access.lanes);
    return;
  }
  const bool isOrdered = step.instruction.strength >= Strength::Volatile;
  if (isOrdered && kind == RegionKind::Global) step.block.takeTurn();
  const LaneMask unchanged = kind == RegionKind::Global ? accessGlobal(access) : accessShared(access);
  if (!isOrdered) return;
  if (!step.block.pass.plan.counting) passSignals(access, unchanged);
  notePolling(access, unchanged);
}

// Fills in each lane's offset into the region, and returns the lanes that it can serve.
LaneMask findOffsets(const Step& step, const Region& region, LaneMask lanes, std::uint64_t* __restrict offsets) {
  const Instruction& instruction = step.instruction;
  const std::uint64_t bytes = instruction.accessBytes();
  const bool isReadOnly = region.kind == RegionKind::Constant || region.kind == RegionKind::Parameter;
  if (region.bytes < bytes || (region.allocation != nullptr && region.allocation->freed) ||
      (isReadOnly && instruction.opcode != Opcode::Load)) {
    return 0;
  }
  const auto* bases = step.words<std::uint64_t>(step.source(0));
  const std::uint64_t shift = instruction.offset - region.begin;
  const std::uint64_t last = region.bytes - bytes;
  // A bad offset sets the top bit of one of the first two, and a misaligned address sets a low bit of the third.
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
      reportBadAddress(step, region, lane, address);
      for (const Operand& result : instruction.results()) step.set(result, lane, 0);
    }
    if (good != 0) perform({step, region, good, instruction.accessBytes(), offsets.data()});
    remaining &= ~(good | laneBit(lane));
  }
}

void waitForCopies(const Step& step) {
  step.warp.asyncCopies.wait(step, [](const Access& store) { checkSharedRaces(store, 0); });
}

void accessFrame(const Step& step) {
  PerLane<std::uint64_t> offsets;
  std::fill_n(offsets.begin(), step.block.warpSize, step.instruction.offset);
  const Region region = regionOf(step.frame, step.instruction.object);
  transfer({step, region, step.lanes, step.instruction.elementBytes, offsets.data()}, step.lanes);
}

}  // namespace gpulab::sim
