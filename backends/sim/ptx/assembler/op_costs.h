// Which machine instructions a PTX instruction becomes.
#pragma once

#include "ptx/code/instruction.h"

namespace gpulab::sim {

// The integer operations that addresses are made of. `same` is a copy, or a change of width.
enum class IntegerOperation : std::uint8_t {
  none,
  same,
  add,
  subtract,
  multiply,
  multiplyAdd,
  shiftLeft,
  bitOr,
  bitAnd
};

IntegerOperation integerOperationOf(const Instruction& instruction);

// With no sources and no result. `hasInvariantOperand` says that the divisor, or the base of a power, does not change
// from one use to the next, so that the part of the routine that depends on it is done only once.
MachineOp machineOpFor(const Instruction& instruction, bool hasInvariantOperand);

}  // namespace gpulab::sim
