// Finds where a warp would stall on global memory. On a GPU a load does not block: the warp stalls only when it needs
// the value, and one stall covers all of its outstanding loads.
#pragma once

#include <bitset>

#include "ptx/code/instruction.h"

namespace gpulab::sim {

// ptxas reorders instructions, so this models its scheduling. It delays arithmetic until the result is needed or the
// loop iterates, and it hoists read-only loads above stores. It moves no load across a branch.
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
  bool onlyStoredSinceWait = false;  // If so, a read-only load could have been hoisted above that wait.
};

}  // namespace gpulab::sim
