// Finds where a warp would have to stop for global memory. A load returns at once on a GPU; the warp waits only when
// it needs the value, and one wait covers all the loads that it has under way.
#pragma once

#include <bitset>

#include "ptx/code/instruction.h"

namespace gpulab::sim {

// PTX is not in its final order, so this allows for what an assembler does: it puts off arithmetic until the result is
// needed or the loop goes round, and it lifts read-only loads over stores. It moves no load over a branch.
class LoadWaits {
 public:
  // Call before each instruction. Returns whether the warp waits there.
  bool waitsAt(const Instruction& instruction, std::uint32_t position);
  void noteGlobalLoad(const Instruction& load);

 private:
  static constexpr std::size_t slots = 2048;
  static std::size_t slotOf(const Operand& operand) { return operand.index / sizeof(LaneStorage) % slots; }

  std::bitset<slots> pending;  // The registers whose values have not arrived.
  bool isAnyPending = false;
  bool hasPutOffArithmetic = false;
  bool onlyStoredSinceWait = false;  // So a read-only load could have been started before that wait.
};

}  // namespace gpulab::sim
