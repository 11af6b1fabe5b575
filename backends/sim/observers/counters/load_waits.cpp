#include "observers/counters/load_waits.h"

#include <algorithm>

namespace gpulab::sim {

bool LoadWaits::waitsAt(const Instruction& instruction, std::uint32_t position) {
  const Opcode opcode = instruction.opcode;
  const bool jumps = opcode == Opcode::jump || opcode == Opcode::branch;
  if (jumps || opcode == Opcode::barrier) onlyStoredSinceWait = false;
  if (!isAnyPending) return false;

  const bool needsValue = std::ranges::any_of(
      instruction.sources(), [&](const Operand& source) { return !source.constant && pending[slotOf(source)]; });
  const bool canBePutOff = opcode == Opcode::compute || opcode == Opcode::copy;
  for (const Operand& result : instruction.results()) pending[slotOf(result)] = needsValue && canBePutOff;
  hasPutOffArithmetic |= needsValue && opcode == Opcode::compute;

  const bool repeats = jumps && std::min(instruction.target, instruction.otherTarget) <= position;
  const bool leavesFrame = opcode == Opcode::call || opcode == Opcode::returnToCaller;
  if (!(needsValue && !canBePutOff) && !(repeats && hasPutOffArithmetic) && !leavesFrame) return false;
  *this = {};
  onlyStoredSinceWait = opcode == Opcode::store;
  return true;
}

void LoadWaits::noteGlobalLoad(const Instruction& load) {
  if (load.isReadOnly && onlyStoredSinceWait && !isAnyPending) return;
  for (const Operand& result : load.results()) pending.set(slotOf(result));
  isAnyPending = true;
}

}  // namespace gpulab::sim
