#include "ptx/assembler/register_facts.h"

#include <unordered_set>

#include "ptx/assembler/op_costs.h"

namespace gpulab::sim {
namespace {

bool isOfThread(SpecialRegister special) {
  return special < SpecialRegister::blockSize ||
         (special >= SpecialRegister::lane && special != SpecialRegister::dynamicSharedBytes);
}

// The instruction's only write of the register in the region, or null.
const Instruction* onlyWriter(const RegionSource& region, const Operand& operand, int& writes) {
  const Instruction* writer = nullptr;
  writes = 0;
  for (const RegionInstruction& member : region.instructions) {
    if (std::ranges::count(member.instruction->results(), operand) == 0) continue;
    writes += member.guard ? 2 : 1;
    writer = member.instruction;
  }
  return writes == 1 ? writer : nullptr;
}

// Follows additions of invariants back from a value, until they come round to where they began.
LoopStep stepOf(const RegionSource& loop, Operand operand) {
  constexpr int longestChain = 12;
  std::vector<Operand> seen;
  bool isConstant = true;
  for (int writes = 0; seen.size() < longestChain;) {
    if (std::ranges::count(seen, operand) != 0) return isConstant ? LoopStep::constant : LoopStep::invariant;
    seen.push_back(operand);
    const Instruction* writer = onlyWriter(loop, operand, writes);
    const IntegerOperation operation = writer != nullptr ? integerOperationOf(*writer) : IntegerOperation::none;
    if (operation != IntegerOperation::add && operation != IntegerOperation::subtract &&
        operation != IntegerOperation::same) {
      break;
    }
    int changing = 0;
    for (const Operand& source : writer->sources()) {
      onlyWriter(loop, source, writes);
      if (writes != 0) operand = source;
      changing += static_cast<int>(writes != 0);
      isConstant &= writes != 0 || source.constant;
    }
    if (changing != 1) break;
  }
  return LoopStep::unknown;
}

}  // namespace

RegisterFacts::RegisterFacts(const FlowGraph& graph, const std::vector<RegionSource>& regions)
    : graph_(graph), facts_(graph.registerCount), writers_(graph.registerCount) {
  for (const RegionSource& region : regions) {
    assignSlots(region);
    for (const RegionInstruction& member : region.instructions) {
      for (const Operand& result : member.instruction->results()) {
        ++facts_[result.index].writes;
        writers_[result.index].push_back(member.instruction);
      }
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock& block : graph.blocks) {
      for (const Instruction& instruction : block) changed |= update(instruction);
    }
  }
}

void RegisterFacts::assignSlots(const RegionSource& region) {
  std::unordered_set<std::uint32_t> written;
  for (const RegionInstruction& member : region.instructions) {
    for (const Operand& source : member.instruction->sources()) {
      if (source.constant || written.contains(source.index) || facts_[source.index].slot != 0) continue;
      facts_[source.index].slot = slotCount_++;
    }
    for (const Operand& result : member.instruction->results()) written.insert(result.index);
  }
}

LowBits RegisterFacts::lowBitsOf(const Operand& operand) const {
  return operand.constant ? LowBits::of(graph_.constants[operand.index])
                          : facts_[operand.index].low.value_or(LowBits());
}

LowBits RegisterFacts::lowBitsOnEntry(const Operand& operand, const RegionSource& loop) const {
  std::optional<LowBits> low;
  for (const Instruction* writer : writers_[operand.index]) {
    if (std::ranges::count(loop.instructions, writer, &RegionInstruction::instruction) != 0) continue;
    low = low.value_or(lowBitsOfResult(*writer)).either(lowBitsOfResult(*writer));
  }
  return low.value_or(LowBits());
}

LowBits RegisterFacts::lowBitsOfResult(const Instruction& instruction) const {
  const auto source = [&](std::size_t at) { return lowBitsOf(instruction.sources()[at]); };
  switch (integerOperationOf(instruction)) {
    case IntegerOperation::same: return source(0);
    case IntegerOperation::add: return source(0) + source(1);
    case IntegerOperation::subtract: return source(0) + source(1) * LowBits::of(-1);
    case IntegerOperation::multiply: return source(0) * source(1);
    case IntegerOperation::multiplyAdd: return source(0) * source(1) + source(2);
    case IntegerOperation::shiftLeft:
      return instruction.sources()[1].constant ? source(0) * LowBits::of(1ULL << source(1).bits % 64)
                                               : LowBits{source(0).zeros(), 0};
    case IntegerOperation::bitOr: return {std::min(source(0).count, source(1).count), source(0).bits | source(1).bits};
    case IntegerOperation::bitAnd: return {std::max(source(0).zeros(), source(1).zeros()), 0};
    case IntegerOperation::none: break;
  }
  return {};
}

bool RegisterFacts::update(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const auto allSources = [&](bool RegisterFact::*property) {
    return std::ranges::all_of(instruction.sources(), [&](const Operand& source) { return (*this)[source].*property; });
  };
  const bool isSpecial = opcode == Opcode::special;
  const bool isPure = ((opcode == Opcode::compute || opcode == Opcode::copy) && !instruction.acrossLanes) ||
                      opcode == Opcode::loadParameter || opcode == Opcode::localAddress ||
                      (opcode == Opcode::load && instruction.space == Space::constant) ||
                      (isSpecial && instruction.modeAs<SpecialRegister>() != SpecialRegister::clock);
  // A GPU has no uniform registers for floating-point results.
  const bool isUniform = isPure && instruction.unit == Unit::none && allSources(&RegisterFact::isUniform) &&
                         !(isSpecial && isOfThread(instruction.modeAs<SpecialRegister>()));
  const bool isFixed = isPure && allSources(&RegisterFact::isFixed);
  const bool isLoaded =
      loadsGlobalMemory(instruction) || (opcode == Opcode::copy && (*this)[instruction.sources()[0]].isLoaded);
  const LowBits low = lowBitsOfResult(instruction);

  bool changed = false;
  for (const Operand& result : instruction.results()) {
    RegisterFact& fact = facts_[result.index];
    const auto state = [&] {
      return std::tuple(fact.low ? fact.low->count : -1, fact.isUniform, fact.isFixed, fact.isLoaded);
    };
    const auto before = state();
    fact.low = fact.low.value_or(low).either(low);
    fact.isUniform &= isUniform;
    fact.isFixed &= isFixed && fact.writes == 1;
    fact.isLoaded |= isLoaded;
    fact.isPredicate |= instruction.compares || instruction.name.ends_with(".pred");
    changed |= state() != before;
  }
  return changed;
}

bool loadsGlobalMemory(const Instruction& instruction) {
  return instruction.opcode == Opcode::load && instruction.space <= Space::global;
}

LoopStep loopStepOf(const RegionSource& loop, const RegisterFacts& facts) {
  const auto stopsUnrolling = [](const RegionInstruction& member) {
    const Instruction& instruction = *member.instruction;
    return instruction.forbidsUnrolling || instruction.strength >= Strength::volatileAccess ||
           instruction.opcode == Opcode::barrier;
  };
  if (!loop.repeats || loop.exitBranch == nullptr || std::ranges::any_of(loop.instructions, stopsUnrolling)) {
    return LoopStep::unknown;
  }
  int writes = 0;
  const Instruction* test = onlyWriter(loop, loop.exitBranch->operands[0], writes);
  if (test == nullptr || !test->compares || test->sources().size() != 2) return LoopStep::unknown;
  for (std::size_t counter = 0; counter < 2; ++counter) {
    const Operand bound = test->sources()[1 - counter];
    onlyWriter(loop, bound, writes);
    if (writes == 0 || facts[bound].isFixed) return stepOf(loop, test->sources()[counter]);
  }
  return LoopStep::unknown;
}

}  // namespace gpulab::sim
