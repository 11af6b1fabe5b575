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
  if (modifiers.has("mbarrier")) {  // The copies may as well arrive at once.
    emit(Opcode::commitCopies);
    emit(Opcode::waitForCopies);
    if (modifiers.has("noinc")) accessMbarrier(Opcode::atomic, modifiers, operand(0), graph.constant(1, true));
    return;
  }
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
  const std::optional<int> countLog2 = modifiers.which({"x1", "x2", "x4"});
  if (!modifiers.has("m8n8") || !countLog2 || destinations.size() != 1U << *countLog2) unsupported();
  std::vector<Operand> operands(8);
  for (Operand& word : operands) word = graph.newRegister(false);
  const std::vector row(operands.begin() + 4, operands.end());
  if (destinations.size() == 4) {
    emitWordAccess(Opcode::load, modifiers.space(), operand(1), row);
  } else {  // Eight lanes give the rows of each matrix, and the addresses of the others are ignored.
    for (const Operand& word : row) emit(makeCopy(word, graph.constant(0, false)));
    const Operand lane = graph.newRegister(false);
    emit(Opcode::special, {lane}).mode = static_cast<std::uint8_t>(SpecialRegister::lane);
    const Operand laneInGroup = compute("and.b32", {lane, graph.constant(laneGroup - 1, false)});
    const Operand givesRow = compute("setp.lt.u32", {laneInGroup, graph.constant(8 * destinations.size(), false)});
    const std::uint32_t load = newBlock(), deal = newBlock();
    Instruction& test = emit(Opcode::branch, {}, {givesRow});
    test.target = currentBlock = load;
    test.otherTarget = deal;
    emitWordAccess(Opcode::load, modifiers.space(), operand(1), row);
    startBlock(deal);
  }
  emit(makeCompute(modifiers.has("trans") ? "gpulab.deal.trans.b16" : "gpulab.deal.b16", operands));
  for (std::size_t at = 0; at < destinations.size(); ++at) write(destinations[at], operands[at]);
}

}  // namespace gpulab::sim
