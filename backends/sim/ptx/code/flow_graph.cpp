#include "ptx/code/flow_graph.h"

#include <map>
#include <set>

#include "base/language/phrase.h"

namespace gpulab::sim {
namespace {

std::string_view lastingCopy(std::string_view name) {
  static auto& known = *new std::set<std::string, std::less<>>;
  const auto found = known.find(name);
  return found != known.end() ? *found : *known.emplace(name).first;
}

bool convertsIntegers(std::string_view opcode) {
  return opcode.starts_with("cvt.") && opcode.find_first_of("fa") == std::string_view::npos;
}

// Tells the check for uninitialised values which instructions only move bits. A struct copy passes its padding through
// shifts and masks, and that must not make the other bits undefined.
void describeBitFlow(std::string_view opcode, Instruction& instruction) {
  const std::string_view name = opcode.substr(0, opcode.find('.'));
  if (name == "and" || name == "or") {
    instruction.flow = name == "and" ? BitFlow::bitAnd : BitFlow::bitOr;
  } else if (name == "shl" || name == "shr" || name == "bfe" || name == "mov" || convertsIntegers(opcode)) {
    instruction.flow = BitFlow::move;
    instruction.movedSources = 0b01;
  } else if (name == "selp" || name == "prmt" || name == "bfi" || name == "shf") {
    instruction.flow = BitFlow::move;
    instruction.movedSources = 0b11;
  }
}

}  // namespace

std::vector<std::uint32_t> successors(const BasicBlock& block) {
  const Instruction& last = block.back();
  if (last.opcode == Opcode::branch) return {last.target, last.otherTarget};
  if (last.opcode == Opcode::jump) return {last.target};
  return {};
}

Operand FlowGraph::constant(std::uint64_t bits, bool wide) {
  if (!wide) bits = static_cast<std::uint32_t>(bits);
  const auto [entry, added] = constantNumbers.try_emplace(bits, constants.size());
  if (added) constants.push_back(bits);
  return {entry->second, true, wide};
}

RegisterAccesses countRegisterAccesses(const FlowGraph& graph) {
  RegisterAccesses counts{std::vector<int>(graph.registerCount), std::vector<int>(graph.registerCount)};
  for (const BasicBlock& block : graph.blocks) {
    for (const Instruction& instruction : block) {
      for (const Operand& result : instruction.results()) ++counts.writes[result.index];
      for (const Operand& source : instruction.sources()) {
        if (!source.constant) ++counts.reads[source.index];
      }
    }
  }
  return counts;
}

const Operation& operationNamed(std::string_view opcode) {
  // Never destroyed, because work that is still queued at exit is decoded after static destructors have run.
  static auto& known = *new std::map<std::string, Operation, std::less<>>;
  if (const auto found = known.find(opcode); found != known.end()) return found->second;
  std::optional<Operation> operation = findInstruction(opcode);
  if (!operation) throw UnsupportedPtx{phrase("the PTX instruction `{}`", opcode)};
  return known.emplace(opcode, std::move(*operation)).first->second;
}

Instruction makeCompute(const Operation& operation, std::string_view opcode, std::vector<Operand> operands) {
  Instruction instruction;
  instruction.opcode = Opcode::compute;
  instruction.resultCount = operation.results.size();
  instruction.operands = std::move(operands);
  instruction.name = lastingCopy(opcode);
  instruction.run = operation.run;
  instruction.variant = operation.variant;
  instruction.unit = operation.unit;
  instruction.flopsPerLane = operation.flopsPerLane;
  instruction.acrossLanes = operation.acrossLanes;
  instruction.acrossGroups = operation.acrossGroups;
  instruction.compares = opcode.starts_with("setp");
  describeBitFlow(opcode, instruction);
  return instruction;
}

Instruction makeCompute(std::string_view opcode, std::vector<Operand> operands) {
  return makeCompute(operationNamed(opcode), opcode, std::move(operands));
}

Instruction makeCopy(Operand result, Operand source) {
  Instruction instruction;
  instruction.opcode = Opcode::copy;
  instruction.resultCount = 1;
  instruction.operands = {result, source};
  return instruction;
}

Instruction makeJump(std::uint32_t target) {
  Instruction instruction;
  instruction.opcode = Opcode::jump;
  instruction.target = target;
  return instruction;
}

}  // namespace gpulab::sim
