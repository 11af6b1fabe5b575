// Finds accesses to the same bytes, one of them a write, that nothing orders. docs/simulator-internals.md explains how.
#pragma once

#include <unordered_map>

#include "observers/checks/race_shadow.h"
#include "observers/observer.h"

namespace gpulab::sim {

class RaceChecker : public Observer {
 public:
  using SignalsByAddress = std::unordered_map<Address, SyncVariable*>;

  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pages(pass), signalStores(pass) {}

    void gridBarrierReached(std::span<Block* const> /*resident*/) {
      pages.forEach([](RaceShadow& shadow) { shadow.clear(); });
    }

    PageStates<RaceShadow> pages;
    WorkerStates<std::deque<SyncVariable>> signalStores;
    SignalsByAddress globalSignals;  // This needs no lock: waitForEarlierBlocks() lets only one block at a time use it.
  };

  RaceChecker(const ObserverSetup& setup, Shared& shared);

  void blockStarted();

  // Global memory is checked even with --no-checks, because a race between blocks must end a parallel pass.
  void pageAccessed(const Access& access, BufferPage& page, LaneMask lanes, LaneMask unchanged) {
    if (isActive && access.region.buffer->mayBeWritten()) check(access, shared.pages.of(page, block), lanes, unchanged);
  }

  void accessed(const Access& access, LaneMask unchanged) {
    if (checksSharedMemory && access.region.kind == RegionKind::shared) checkSharedMemory(access, unchanged);
    if (isActive && access.step.instruction.strength >= Strength::volatileAccess) passSignals(access, unchanged);
  }

  void loadedPlainly(const Access& access) {
    if (!checksSharedMemory || access.region.kind != RegionKind::shared) return;
    const std::size_t origin = access.region.offsetInShared + access.offsets.origin;
    const std::size_t page = (origin + access.pattern->least) >> watchedPageBits;
    const bool isLogged = page == (origin + access.pattern->most) >> watchedPageBits &&
                          sharedPages[page].logQuietRead({access, order, findings});
    if (!isLogged) checkSharedMemorySlowly(access);
  }
  // An asynchronous copy counts as a write both when it starts and when it has been waited for.
  void copyArrived(const Access& store) {
    if (checksSharedMemory) checkSharedMemory(store, 0);
  }

  void fenced(const Step& step);
  void lanesMet(Warp& warp, LaneMask lanes, CollectiveKind kind);
  void barrierPassed() { order.barrier(); }
  void partialBarrierReached(const Step& step, std::uint64_t barrier, bool isFirst);
  void partialBarrierPassed(const Step& step, std::uint64_t barrier);

 private:
  void check(const Access& access, RaceShadow& shadow, LaneMask lanes, LaneMask unchanged);
  void checkSharedMemory(const Access& access, LaneMask unchanged);
  [[gnu::noinline]] void checkSharedMemorySlowly(const Access& load) { checkSharedMemory(load, 0); }
  void passSignals(const Access& access, LaneMask unchanged);
  SyncVariable* newSignal() { return &shared.signalStores.of(block).emplace_back(); }

  Shared& shared;
  const bool isActive;
  const bool checksSharedMemory;
  HappensBefore order;
  std::vector<RaceShadow> sharedPages;
  SignalsByAddress sharedSignals;
  std::map<std::uint64_t, SyncVariable*> barrierSignals;
};

}  // namespace gpulab::sim
