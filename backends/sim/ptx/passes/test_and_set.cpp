#include <algorithm>

#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

struct Expression {
  std::uint64_t hash = 0;  // Equal for registers that are computed in the same way.
  bool isUniform = false;  // It comes from constants and the kernel's arguments alone.
  bool isOnlyCompared = true;
};

class Expressions {
 public:
  explicit Expressions(const FlowGraph& graph) : registers_(graph.registerCount) {
    const std::vector<int> writes = countRegisterAccesses(graph).writes;
    for (std::size_t at = 0; at < registers_.size(); ++at) registers_[at].hash = 2 * at + 1;
    for (const BasicBlock& block : graph.blocks) {
      for (const Instruction& instruction : block) {
        for (const Operand& source : instruction.sources()) {
          if (!source.constant) registers_[source.index].isOnlyCompared &= instruction.compares;
        }
        if (instruction.resultCount == 1 && writes[instruction.operands[0].index] == 1) define(instruction);
      }
    }
  }

  [[nodiscard]] Expression of(const Operand& operand) const {
    return operand.constant ? Expression{2ULL * operand.index, true, false} : registers_[operand.index];
  }

 private:
  void define(const Instruction& instruction) {
    const bool isPure = instruction.opcode == Opcode::compute || instruction.opcode == Opcode::loadParameter;
    if (!isPure && instruction.opcode != Opcode::load) return;
    Expression& result = registers_[instruction.operands[0].index];
    result.hash = reinterpret_cast<std::uintptr_t>(instruction.run) + instruction.variant + instruction.offset;
    result.isUniform = isPure;
    for (const Operand& source : instruction.sources()) {
      result.hash = (result.hash ^ result.hash >> 31) * 0x9e3779b97f4a7c15 + of(source).hash;
      result.isUniform &= of(source).isUniform;
    }
  }

  std::vector<Expression> registers_;
};

}  // namespace

void markTestsAndSets(FlowGraph& graph) {
  const Expressions expressions(graph);
  std::vector<std::pair<std::uint64_t, std::int64_t>> testedAddresses;
  for (BasicBlock& block : graph.blocks) {
    for (Instruction& instruction : block) {
      if ((instruction.opcode != Opcode::load && instruction.opcode != Opcode::store) || instruction.elementCount != 1)
        continue;
      const std::pair address(expressions.of(instruction.sources()[0]).hash, instruction.offset);
      if (instruction.opcode == Opcode::load) {
        instruction.isTestOrSet = expressions.of(instruction.operands[0]).isOnlyCompared;
        if (instruction.isTestOrSet) testedAddresses.push_back(address);
      } else {
        instruction.isTestOrSet =
            expressions.of(instruction.sources()[1]).isUniform && std::ranges::count(testedAddresses, address) != 0;
      }
    }
  }
}

}  // namespace gpulab::sim
