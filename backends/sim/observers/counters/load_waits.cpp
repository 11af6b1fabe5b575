#include "observers/counters/load_waits.h"

#include <algorithm>

namespace gpulab::sim {

bool LoadWaits::waitsAt(const Instruction& instruction, std::uint32_t position) {
  const Opcode opcode = instruction.opcode;
  const bool jumps = opcode == Opcode::Jump || opcode == Opcode::Branch;
  if (jumps || opcode == Opcode::Barrier) onlyStoredSinceWait = false;
  if (!isAnyPending) return false;

  const bool needsValue = std::ranges::any_of(
      instruction.sources(), [&](const Operand& source) { return !source.constant && pending[slotOf(source)]; });
  const bool canBePutOff = opcode == Opcode::Compute || opcode == Opcode::Copy;
  for (const Operand& result : instruction.results()) pending[slotOf(result)] = needsValue && canBePutOff;
  hasPutOffArithmetic |= needsValue && opcode == Opcode::Compute;

  const bool repeats = jumps && std::min(instruction.target, instruction.otherTarget) <= position;
  const bool leavesFrame = opcode == Opcode::Call || opcode == Opcode::Return;
  if (!(needsValue && !canBePutOff) && !(repeats && hasPutOffArithmetic) && !leavesFrame) return false;
  *this = {};
  onlyStoredSinceWait = opcode == Opcode::Store;
  return true;
}

void LoadWaits::noteGlobalLoad(const Instruction& load) {
  if (load.isReadOnly && onlyStoredSinceWait && !isAnyPending) return;
  for (const Operand& result : load.results()) pending.set(slotOf(result));
  isAnyPending = true;
}

}  // namespace gpulab::sim
