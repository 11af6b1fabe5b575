// Tracks uninitialised values through registers (by bit) and memory (by byte). It reports one only when it affects a
// branch, an address, an atomic or printed text. Computing with such a value is not an error if the result is unused.
//
// Each byte of memory has a shadow state: neverWritten, defined, or the origin of the undefined value stored there.
#pragma once

#include <bitset>
#include <unordered_map>

#include "observers/checks/memory_shadow.h"
#include "observers/checks/register_shadow.h"
#include "observers/observer.h"

namespace gpulab::sim {

class UndefinedValueChecker : public Observer {
 public:
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), originsBySite(pass) {}
    void collect(Observations& observations);

    WorkerStates<std::unordered_map<SiteId, OriginId>> originsBySite;
    std::mutex mutex;
    std::map<Allocation*, OriginId> storedForHost;  // The pinned and managed buffers that have got undefined values.
    std::map<std::pair<Address, std::uint64_t>, std::uint64_t>
        bitsSet;  // By atomicOr: for each address, and block if it is shared.
  };

  UndefinedValueChecker(const ObserverSetup& setup, Shared& shared);

  void blockStarted() { memory.startBlock(); }
  void barrierPassed() { memory.barrierPassed(); }
  void frameEntered(Frame& frame);
  void objectCopied(const ObjectCopy& copy);
  void instruction(const Step& step) {
    if (isChecking && registersOf(step).isInUse()) followUndefinedValues(step);
  }
  // The states of a buffer that the kernel writes may be used only while their page is locked.
  void pageAccessed(const Access& access, BufferPage& /*page*/, LaneMask lanes, LaneMask /*unchanged*/) {
    if (isChecking || (marksStores && access.step.instruction.opcode != Opcode::load)) noteAccess(access, lanes);
  }
  void accessed(const Access& access, LaneMask unchanged);
  void loadedPlainly(const Access& access) {
    if (isChecking && !memory.isKnownToBeDefined(access.region)) accessed(access, 0);
  }
  void frameAccessed(const Step& step);
  void localCleared(const Step& step, const LocalObject& object) {
    if (isChecking) memory.localsOf(step.frame).clear(object.offset, object.bytes, step.writableLanes());
  }
  void copyArrived(const Access& store);
  void textureFetched(const Access& texel, int lane);
  void printing(const Step& step, int lane, const Region& region, std::size_t offset);
  void shuffling(Warp& warp, LaneMask lanes, const PerLane<int>& sources);

 private:
  RegisterShadow& registersOf(const Step& step) { return registersByFrame[step.frame.index]; }

  void followUndefinedValues(const Step& step);
  void noteAccess(const Access& access, LaneMask lanes);
  void noteUndefinedLoad(const Access& access, LaneMask lanes);
  void noteStore(const Access& access, LaneMask lanes);
  void noteUndefinedStore(const Access& access, LaneMask lanes, int element, const Operand& value);
  void noteHostVisibleAccess(const Access& access, LaneMask lanes);
  void storeUndefinedForHost(const Access& access, LaneMask faulty, int element, OriginId origin);
  void noteUpdate(const Access& access, LaneMask lanes);
  bool hasSetAllBits(const Access& access, int lane);
  void warnOfUnsetConstant(const Access& access, LaneMask lanes);
  void hideUntilArrival(const Access& store);

  OriginId originOfByte(const Access& access, int lane, std::size_t byte);
  OriginId originOfUnwritten(const Access& access, int lane, std::size_t byte);
  // Returns the origin for the step's site. `describe` fills in its finding, once for each pass and host thread.
  OriginId originAt(const Step& step, int lane, FindingKind kind, const std::function<void(Finding&)>& describe);
  void reportUse(const Step& step, LaneMask lanes, OriginId origin, std::string_view label);

  Shared& shared;
  const bool isChecking;
  const bool marksStores;  // A pass without checks also marks its stores if they are kept, for later kernels.
  Origins& origins;
  std::unordered_map<SiteId, OriginId>& originsBySite;
  std::vector<RegisterShadow> registersByFrame;
  MemoryShadow memory;
  std::bitset<computedFlag> isUnderWay;      // By origin: it is that of an asynchronous copy.
  std::vector<std::uint8_t> stateOnArrival;  // The shadow that shared bytes get when their asynchronous copy completes.
};

}  // namespace gpulab::sim
