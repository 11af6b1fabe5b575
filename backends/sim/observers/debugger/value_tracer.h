// Follows each value from its loads, through registers, local variables and shuffles, to its store.
#pragma once

#include "observers/debugger/value_history.h"
#include "observers/observer.h"

namespace gpulab::sim {

class ValueTracer : public Observer {
 public:
  ValueTracer(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared), history(block.pass.plan.isCounting ? nullptr : block.gpu().valueHistory) {}

  void blockStarted() {
    if (history != nullptr) sharedWrites.clear();
  }
  void frameEntered(Frame& frame) {
    if (follows()) startFrame(frame);
  }
  void instruction(const Step& step) {
    if (follows()) followInstruction(step);
  }
  void accessed(const Access& access, LaneMask /*unchanged*/) {
    if (history != nullptr) [[unlikely]]
      followAccess(access);
  }
  void frameAccessed(const Step& step) {
    if (follows()) followAccess(FrameAccess(step).access);
  }
  void objectCopied(const ObjectCopy& copy) {
    if (follows()) followCopy(copy);
  }
  void shuffling(Warp& warp, LaneMask lanes, const PerLane<int>& sources) {
    if (follows()) followShuffle(warp, lanes, sources);
  }

 private:
  // For each lane of each register, and of each word of local memory.
  struct FrameSources {
    std::vector<ValueSources> registers, locals;
  };

  [[nodiscard]] bool follows() const { return history != nullptr && history->followsValues(); }
  ValueSources& ofRegister(const Step& step, const Operand& operand, int lane);
  ValueSources& ofLocal(const Frame& frame, std::size_t offset, int lane);

  void startFrame(Frame& frame);
  void followInstruction(const Step& step);
  void findNonFinite(const Step& step, const Operation& operation, PerLane<ValueSources>& results);
  void followAccess(const Access& access);
  void followLoad(const Access& access, int lane, int element);
  void followStore(const Access& access, int lane, int element);
  void followCopy(const ObjectCopy& copy);
  void followShuffle(Warp& warp, LaneMask lanes, const PerLane<int>& sources);

  ValueHistory* const history;
  std::vector<FrameSources> byFrame;
  ValueHistory::Writes sharedWrites;
  ValueSources ofConstant;
  std::unordered_map<const Instruction*, std::optional<Operation>> operations;
};

}  // namespace gpulab::sim
