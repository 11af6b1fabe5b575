// Lowers mbarrier, which cuda::barrier and cuda::pipeline use, to fences and atomics that the race check understands.
#include "ptx/code/mbarrier.h"
#include "ptx/lower/lowering.h"

namespace gpulab::sim {

Operand Lowering::accessMbarrier(Opcode opcode, const Modifiers& modifiers, const ParsedOperand& address,
                                 Operand value) {
  if (opcode == Opcode::atomic) emit(Opcode::fence).mode = static_cast<std::uint8_t>(FenceScope::block);
  Instruction access;
  access.opcode = opcode;
  access.mode = opcode == Opcode::atomic ? static_cast<std::uint8_t>(AtomicKind::arrive) : 0;
  access.space = modifiers.space();
  access.elementBytes = 8;
  access.strength = opcode == Opcode::store ? Strength::plain : Strength::atomic;
  access.resultCount = opcode == Opcode::store ? 0 : 1;
  const Operand state = graph.newRegister(true), base = baseOf(address, access);
  if (opcode != Opcode::store) access.operands.push_back(state);
  access.operands.push_back(base);
  if (opcode != Opcode::load) access.operands.push_back(value);
  emit(access);
  return state;
}

void Lowering::lowerMbarrier(const Modifiers& modifiers) {
  const auto countAt = [&](std::size_t position, std::uint64_t factor) {
    if (position >= statement->operands.size()) return graph.constant(factor, true);
    return compute("mul.lo.u64",
                   {resize(read(operand(position), ValueType::bits32), true), graph.constant(factor, true)});
  };
  const auto phaseOf = [&](Operand state) {
    return compute("shr.u64", {state, graph.constant(mbarrier::phaseBit, false)});
  };
  if (modifiers.has("inval")) return;
  if (modifiers.has("init")) {
    accessMbarrier(Opcode::store, modifiers, operand(0), countAt(1, mbarrier::inBothHalves));
  } else if (modifiers.which({"arrive", "arrive_drop"}) && !modifiers.has("expect_tx")) {
    const Operand arrival = countAt(2, modifiers.has("arrive") ? 1 : mbarrier::inBothHalves);
    const Operand state = accessMbarrier(Opcode::atomic, modifiers, operand(1), arrival);
    if (operand(0).kind == ParsedOperand::Kind::reg) write(operand(0), state);
  } else if (modifiers.which({"test_wait", "try_wait"})) {
    const Operand awaited = modifiers.has("parity") ? countAt(2, 1) : phaseOf(read(operand(2), ValueType::bits64));
    const Operand current = phaseOf(accessMbarrier(Opcode::load, modifiers, operand(1)));
    write(operand(0), compute("setp.ne.u64", {current, awaited}));
  } else {
    unsupported();
  }
}

}  // namespace gpulab::sim
