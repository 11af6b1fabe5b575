// Checks that threads which wait for each other wait at the same place, and stops the kernel if they never can go on.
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
