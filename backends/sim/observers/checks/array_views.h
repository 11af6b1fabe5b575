// Finds accesses that stay inside an array's memory, but not inside what the source names: an index that leaves its
// row, a pitch that is ignored, and two extern __shared__ arrays that overwrite each other.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class ArrayViewChecker : public Observer {
 public:
  // How a launch has used a pitched buffer.
  struct PitchedUse {
    std::size_t end = 0;
    std::uint64_t block = UINT64_MAX;  // Of the first access to the padding.
    Finding inPadding;
  };

  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pitchedUses(pass) {}
    void collect(Observations& observations);

    WorkerStates<std::map<Allocation*, PitchedUse>> pitchedUses;
  };

  ArrayViewChecker(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared), pitchedUses(shared.pitchedUses.of(block)) {}

  void blockStarted() { owners.clear(); }
  void rowLeft(const Step& step, const Region& region, int lane, Address address, bool isBeforeRow);
  void accessed(const Access& access, LaneMask /*unchanged*/) {
    if (access.step.instruction.dynamicArray != nullptr) [[unlikely]]
      noteDynamicAccess(access);
    if (access.region.allocation != nullptr && access.region.allocation->pitch != 0) [[unlikely]]
      notePitchedAccess(access);
  }

 private:
  // Of a byte of dynamic shared memory.
  struct Owner {
    const Symbol* array = nullptr;
    const Symbol* overwritten = nullptr;
    const Instruction* store = nullptr;
  };

  void noteDynamicAccess(const Access& access);
  void notePitchedAccess(const Access& access);

  std::map<Allocation*, PitchedUse>& pitchedUses;
  std::vector<Owner> owners;
};

}  // namespace gpulab::sim
