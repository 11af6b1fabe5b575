#include <optional>

#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

struct LocalPlace {
  std::uint32_t object;
  std::int64_t offset;
};

bool isAddition(const Instruction& instruction) {
  return instruction.run == operationNamed("add.s64").run || instruction.run == operationNamed("add.u64").run;
}

// Folds a local address plus a constant into a new local address, and an access at a local address into a frame access.
bool resolve(const FlowGraph& graph, Instruction& instruction, LocalPlace base) {
  const LocalObject& object = graph.objects[base.object];
  if (instruction.opcode == Opcode::compute) {
    const bool isOr = instruction.flow == BitFlow::bitOr;
    if ((!isOr && !isAddition(instruction)) || !instruction.sources()[1].constant) return false;
    const auto step = static_cast<std::int64_t>(graph.constants[instruction.sources()[1].index]);
    const auto lowBits = static_cast<std::int64_t>(object.lowBits);
    instruction.opcode = Opcode::localAddress;
    instruction.offset = isOr ? ((lowBits + base.offset) | step) - lowBits : base.offset + step;
    instruction.operands.resize(1);
  } else {
    const std::int64_t offset = base.offset + instruction.offset;
    const bool isLoad = instruction.opcode == Opcode::load;
    if ((!isLoad && instruction.opcode != Opcode::store) || instruction.elementCount != 1 || offset < 0 ||
        offset + instruction.elementBytes > static_cast<std::int64_t>(object.bytes)) {
      return false;
    }
    instruction.opcode = isLoad ? Opcode::loadFrame : Opcode::storeFrame;
    instruction.offset = offset;
    instruction.strength = Strength::plain;
    instruction.operands.erase(instruction.operands.begin() + instruction.resultCount);
  }
  instruction.object = base.object;
  return true;
}

}  // namespace

bool resolveLocalAddresses(FlowGraph& graph) {
  const std::vector<int> writes = countRegisterAccesses(graph).writes;
  std::vector<std::optional<LocalPlace>> places(graph.registerCount);
  bool changed = false;
  for (BasicBlock& block : graph.blocks) {
    for (Instruction& instruction : block) {
      if (!instruction.sources().empty() && !instruction.sources()[0].constant) {
        if (const auto base = places[instruction.sources()[0].index]) changed |= resolve(graph, instruction, *base);
      }
      if (instruction.opcode == Opcode::localAddress && writes[instruction.operands[0].index] == 1) {
        places[instruction.operands[0].index] = {instruction.object, instruction.offset};
      }
    }
  }
  return changed;
}

}  // namespace gpulab::sim
