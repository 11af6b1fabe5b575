// Lowers cp.async and ldmatrix to ordinary loads and stores, so that the checkers see their accesses.
#include "base/language/phrase.h"
#include "ptx/lower/lowering.h"

namespace gpulab::sim {

// A load gets the registers as its results, and a store as its values.
Instruction& Lowering::emitWordAccess(Opcode opcode, Space space, const ParsedOperand& address,
                                      const std::vector<Operand>& words) {
  Instruction access;
  access.opcode = opcode;
  access.space = space;
  access.elementBytes = 4;
  access.elementCount = words.size();
  access.resultCount = opcode == Opcode::load ? words.size() : 0;
  access.operands = words;
  const Operand base = baseOf(address, access);
  access.operands.insert(access.operands.begin() + access.resultCount, base);
  return emit(access);
}

void Lowering::lowerAsyncCopy(const Modifiers& modifiers) {
  if (modifiers.has("bulk") || modifiers.has("L2::cache_hint")) unsupported();
  if (modifiers.which({"commit_group", "wait_group", "wait_all"})) {
    if (!modifiers.has("wait_group")) emit(Opcode::commitCopies);
    const std::uint64_t pending = modifiers.has("wait_group") ? operand(0).bits : 0;
    if (!modifiers.has("commit_group")) emit(Opcode::waitForCopies).offset = static_cast<std::int64_t>(pending);
    return;
  }
  if (!modifiers.which({"ca", "cg"})) unsupported();
  const std::uint64_t bytes = operand(2).bits;
  if (bytes != 4 && bytes != 8 && bytes != 16) unsupported();
  std::vector<Operand> words(bytes / 4);
  for (Operand& word : words) emit(makeCopy(word = graph.newRegister(false), graph.constant(0, false)));

  const Operand bytesToRead = read(operand(statement->operands.size() - 1), ValueType::bits32);
  const auto whereItReads = [&](std::uint64_t count, std::uint32_t next) {
    const std::uint32_t otherwise = newBlock();
    Instruction& test = emit(Opcode::branch, {}, {compute("setp.eq.u32", {bytesToRead, graph.constant(count, false)})});
    test.target = next;
    test.otherTarget = currentBlock = otherwise;
  };
  const std::uint32_t load = newBlock();
  const std::uint32_t store = newBlock();
  whereItReads(bytes, load);
  whereItReads(0, store);
  emit(Opcode::unsupported).feature = phrase("`cp.async` that reads only some of its bytes");
  startBlock(load);
  emitWordAccess(Opcode::load, Space::global, operand(1), words);
  startBlock(store);
  emitWordAccess(Opcode::store, Space::shared, operand(0), words).isAsynchronous = true;
}

// Each lane loads the row at its own address, and then a second instruction distributes the elements among the lanes.
void Lowering::lowerMatrixLoad(const Modifiers& modifiers) {
  const std::span<const ParsedOperand> destinations = itemsOf(operand(0));
  if (!modifiers.has("m8n8") || !modifiers.has("x4") || destinations.size() != 4) unsupported();
  std::vector<Operand> operands(8);
  for (Operand& word : operands) word = graph.newRegister(false);
  emitWordAccess(Opcode::load, modifiers.space(), operand(1), {operands.begin() + 4, operands.end()});
  emit(makeCompute(modifiers.has("trans") ? "gpulab.deal.trans.b16" : "gpulab.deal.b16", operands));
  for (std::size_t at = 0; at < destinations.size(); ++at) write(destinations[at], operands[at]);
}

}  // namespace gpulab::sim
