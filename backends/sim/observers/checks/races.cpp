#include "observers/checks/races.h"

namespace gpulab::sim {

RaceChecker::RaceChecker(const ObserverSetup& setup, Shared& shared)
    : Observer(setup, shared),
      shared(shared),
      isActive(!block.pass.plan.isCounting),
      checksSharedMemory(wantsOptionalChecks(block.pass)) {
  for (std::size_t offset = 0; offset < block.shared.size(); offset += watchedPageBytes) {
    sharedPages.emplace_back(std::min(watchedPageBytes, block.shared.size() - offset));
  }
}

// The shadow of shared memory need not be cleared, because epochs from other blocks are ignored there.
void RaceChecker::blockStarted() {
  sharedSignals.clear();
  order.reset(blockNumberOf(block.index), block.threadCount, block.warpSize);
}

void RaceChecker::check(const Access& access, RaceShadow& shadow, LaneMask lanes, LaneMask unchanged) {
  const Opcode opcode = access.step.instruction.opcode;
  const OrderedAccess ordered{access, order, findings};
  // An atomic that changes nothing, such as a failed compare-and-swap, only reads.
  const LaneMask reading = opcode == Opcode::load ? lanes : opcode == Opcode::atomic ? unchanged : 0;
  for (LaneMask rest = lanes; rest != 0;) {
    const bool writes = (rest & reading) == 0;
    const LaneMask some = writes ? rest : reading;
    shadow.check(ordered, some, writes, unchanged);
    rest &= ~some;
  }
}

void RaceChecker::checkSharedMemory(const Access& access, LaneMask unchanged) {
  forEachPage(access,
              [&](std::size_t page, LaneMask lanes) { check(access, sharedPages[page], lanes, unchanged & lanes); });
}

// An atomic or volatile write is a release of its thread's latest fences. An atomic or volatile read of the same
// address is an acquire, if its result is used.
[[gnu::noinline]] void RaceChecker::passSignals(const Access& access, LaneMask unchanged) {
  const RegionKind kind = access.region.kind;
  if (kind != RegionKind::shared && kind != RegionKind::global) return;
  if (kind == RegionKind::global && access.region.buffer->hasDeferredAtomics()) return;  // No thread reads these.
  SignalsByAddress& signals = kind == RegionKind::shared ? sharedSignals : shared.globalSignals;
  const Instruction& instruction = access.step.instruction;
  const bool comparesFirst =
      instruction.opcode == Opcode::atomic && instruction.modeAs<AtomicKind>() == AtomicKind::cas;
  const LaneMask writing = instruction.opcode == Opcode::load ? 0 : comparesFirst ? ~unchanged : ~LaneMask{0};

  forEachLane(access.lanes, [&](int lane) {
    const std::uint32_t thread = access.step.warp.firstThread + lane;
    const Address address = access.region.begin + access.offsets[lane];
    if (instruction.resultUsed && !signals.empty()) {
      if (const auto found = signals.find(address); found != signals.end()) order.acquire(thread, *found->second);
    }
    if (!hasLane(writing, lane) || !order.hasFenced(thread)) return;
    SyncVariable*& signal = signals[address];
    if (signal == nullptr) signal = newSignal();
    order.release(thread, *signal);
  });
}

void RaceChecker::fenced(const Step& step) {
  if (!isActive) return;
  forEachLane(step.lanes,
              [&](int lane) { order.fence(step.warp.firstThread + lane, step.instruction.modeAs<FenceScope>()); });
}

void RaceChecker::lanesMet(Warp& warp, LaneMask lanes, CollectiveKind kind) {
  if (!isActive) return;
  order.warpMeets(warp.index, lanes, lanes == warp.liveLanes, kind == CollectiveKind::sync);
}

// Reaching a partial barrier counts as a fence and a release, and passing it as an acquire.
void RaceChecker::partialBarrierReached(const Step& step, std::uint64_t barrier, bool isFirst) {
  SyncVariable*& signal = barrierSignals[barrier];
  if (isFirst) signal = newSignal();
  forEachLane(step.lanes, [&](int lane) {
    order.fence(step.warp.firstThread + lane, FenceScope::block);
    order.release(step.warp.firstThread + lane, *signal);
  });
}

void RaceChecker::partialBarrierPassed(const Step& step, std::uint64_t barrier) {
  forEachLane(step.lanes, [&](int lane) { order.acquire(step.warp.firstThread + lane, *barrierSignals.at(barrier)); });
}

}  // namespace gpulab::sim
