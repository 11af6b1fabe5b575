// Checks that all threads wait at the same barrier, and stops the kernel if they are deadlocked.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class BarrierChecker : public Observer {
 public:
  struct Shared : Observer::Shared {
    using Observer::Shared::Shared;
    void gridBarrierReached(std::span<Block* const> resident) const;

    FindingLog* findings = nullptr;  // A serial pass has only one.
  };

  BarrierChecker(const ObserverSetup& setup, Shared& shared);

  void allWaiting();
};

}  // namespace gpulab::sim
