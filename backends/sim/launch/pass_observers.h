// The part of the observers that all blocks of a pass share.
#pragma once

#include "launch/undo.h"

namespace gpulab::sim {

class PassObservers {
 public:
  // Registers itself in the pass. Each Block of the pass then creates its own observers from it.
  PassObservers(Pass& pass, Origins& origins);
  ~PassObservers();

  void gridAdvanced();
  void gridStalled(const StalledGrid& grid);
  void gridBarrierReached(std::span<Block* const> resident);
  Observations collect();

  UndoLog::Shared& undoLog();

 private:
  friend class BlockEvents;
  struct State;
  std::unique_ptr<State> state;
};

}  // namespace gpulab::sim
