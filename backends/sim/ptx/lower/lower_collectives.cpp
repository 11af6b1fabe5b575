// Instructions that the threads of a warp, a block or a grid run together.
#include "ptx/lower/lowering.h"

namespace gpulab::sim {

void Lowering::lowerBarrier(const Modifiers& modifiers) {
  if (modifiers.has("grid")) {
    emit(Opcode::gridBarrier);
    return;
  }
  const auto reduction = modifiers.which({"popc", "and", "or"});
  if (!reduction && !modifiers.has("cluster") && statement->operands.size() == 2) {
    const std::vector sources{read(operand(0), ValueType::bits32), read(operand(1), ValueType::bits32)};
    emit(Opcode::partialBarrier, {}, sources).mode = modifiers.has("arrive") ? 0 : 1;
    return;
  }
  const std::size_t expectedOperands = reduction ? 3 : 1;
  if (modifiers.has("arrive") || modifiers.has("cluster") || statement->operands.size() != expectedOperands) {
    unsupported();
  }
  if (!reduction) {
    emit(Opcode::barrier);
    return;
  }
  const Operand result = graph.newRegister(false);
  emit(Opcode::barrier, {result}, {read(operand(2), ValueType::bits32)}).mode = *reduction + 1;
  write(operand(0), result);
}

void Lowering::lowerCollective(const Modifiers& modifiers) {
  if (modifiers.name() == "activemask") {
    return write(operand(0), emit(Opcode::activeMask, {graph.newRegister(true)}).operands[0]);
  }
  std::optional<int> variety;
  auto first = CollectiveKind::sync;
  if (modifiers.has("shfl")) {
    first = CollectiveKind::shuffleIndex;
    variety = modifiers.which({"idx", "up", "down", "bfly"});
  } else if (modifiers.name() == "vote") {
    first = CollectiveKind::all;
    variety = modifiers.which({"all", "any", "uni", "ballot"});
  } else if (modifiers.name() == "match") {
    first = CollectiveKind::matchAny;
    variety = modifiers.which({"any", "all"});
  } else if (modifiers.name() == "redux") {
    first = CollectiveKind::add;
    variety = modifiers.which({"add", "min", "max", "and", "or", "xor"});
  } else if (modifiers.name() == "bar") {
    variety = 0;
  }
  if (!variety || statement->operands.empty()) unsupported();

  // The forms from before Volta have no mask, and mean the lanes that are active.
  const bool hasMask = modifiers.has("sync") || modifiers.name() == "gpulab";
  std::vector<Operand> sources{hasMask ? readNatural(statement->operands.back())
                                       : emit(Opcode::activeMask, {graph.newRegister(true)}).operands[0]};
  std::vector<Operand> results;
  if (first != CollectiveKind::sync) {
    sources.push_back(read(operand(1), bitsOfWidth(modifiers.name() == "match" && modifiers.type() == "b64")));
    const bool givesMask = modifiers.has("ballot") || modifiers.name() == "match";
    results.push_back(graph.newRegister(givesMask));
    if (itemsOf(operand(0)).size() == 2) results.push_back(graph.newRegister(false));
  }
  if (first == CollectiveKind::shuffleIndex) {
    sources.push_back(read(operand(2), ValueType::bits32));
    sources.push_back(read(operand(3), ValueType::bits32));
  }
  Instruction& collective = emit(Opcode::collective, results, sources);
  collective.mode = static_cast<int>(first) + *variety;
  collective.isSigned = modifiers.type() == "s32";
  collective.plainWidth = modifiers.name() == "gpulab";
  for (std::size_t at = 0; at < results.size(); ++at) write(itemsOf(operand(0))[at], results[at]);
}

}  // namespace gpulab::sim
