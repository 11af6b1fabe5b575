// Tracks uninitialised values through registers (by bit) and memory (by byte). It reports one only when it affects a
// branch, an address, an atomic or printed text. Computing with such a value is not an error if the result is unused.
//
// Each byte of memory has a shadow state: neverWritten, defined, or the origin of the undefined value stored there.
#pragma once

#include <unordered_map>

#include "observers/checks/register_shadow.h"
#include "observers/observer.h"

namespace gpulab::sim {

class UndefinedValueChecker : public Observer {
 public:
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), originsBySite(pass) {}
    WorkerStates<std::unordered_map<SiteId, OriginId>> originsBySite;
  };

  UndefinedValueChecker(const ObserverSetup& setup, Shared& shared);

  void blockStarted() { std::ranges::fill(sharedState, neverWritten); }
  void frameEntered(Frame& frame);
  void objectCopied(const ObjectCopy& copy);
  void instruction(const Step& step) {
    if (isChecking && registersOf(step).isInUse()) followUndefinedValues(step);
  }
  void accessed(const Access& access, LaneMask unchanged);
  void frameAccessed(const Access& access) { accessed(access, 0); }
  void copyArrived(const Access& store);
  void printing(const Step& step, int lane, const Region& region, std::size_t offset);
  void shuffling(Warp& warp, LaneMask lanes, const PerLane<int>& sources);

 private:
  struct FrameState {
    RegisterShadow registers;
    std::vector<std::uint8_t> locals;
  };

  RegisterShadow& registersOf(const Step& step) { return frames[step.frame.index].registers; }
  // Null if every byte counts as written.
  std::uint8_t* stateOf(const Region& region);

  void followUndefinedValues(const Step& step);
  template <class Element>
  void noteLoad(const Access& access, const std::uint8_t* state);
  template <class Element>
  void noteStore(const Access& access, std::uint8_t* state);
  void noteUndefinedLoad(const Access& access, const std::uint8_t* state, int element);
  void noteUndefinedStore(const Access& access, std::uint8_t* state, int element, const Operand& value);
  void noteUpdate(const Access& access, std::uint8_t* state);
  void hideUntilArrival(const Access& store, std::uint8_t* state);

  OriginId originOfByte(const Access& access, const std::uint8_t* state, int lane, std::size_t byte);
  // Returns the origin for the step's site. `describe` fills in its finding, once for each pass and host thread.
  OriginId originAt(const Step& step, int lane, FindingKind kind, const std::function<void(Finding&)>& describe);
  void reportUse(const Step& step, LaneMask lanes, OriginId origin, std::string_view label);

  const bool isChecking;
  const bool marksStores;  // A pass without checks also marks its stores if they are kept, for later kernels.
  Origins& origins;
  std::unordered_map<SiteId, OriginId>& originsBySite;
  std::vector<FrameState> frames;  // By Frame::index.
  std::vector<std::uint8_t> sharedState;
  std::vector<std::uint8_t> stateOnArrival;  // The shadow that shared bytes get when their asynchronous copy completes.
};

}  // namespace gpulab::sim
