// A function while it is being decoded.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/code/instruction.h"

namespace gpulab::sim {

// Its last instruction is a jump, a branch, a return or an exit. Their targets are indices of basic blocks.
using BasicBlock = std::vector<Instruction>;

std::vector<std::uint32_t> successors(const BasicBlock& block);

struct FlowGraph {
  std::vector<BasicBlock> blocks;  // The entry is first.
  std::uint32_t registerCount = 0;
  std::vector<std::uint64_t> constants;
  std::unordered_map<std::uint64_t, std::uint32_t> constantNumbers;
  std::vector<LocalObject> objects;

  Operand newRegister(bool wide) { return {registerCount++, false, wide}; }
  Operand constant(std::uint64_t bits, bool wide);
};

struct RegisterAccesses {
  std::vector<int> writes;
  std::vector<int> reads;
};

RegisterAccesses countRegisterAccesses(const FlowGraph& graph);

// Throws UnsupportedPtx if there is no such instruction.
const Operation& operationNamed(std::string_view opcode);
Instruction makeCompute(const Operation& operation, std::string_view opcode, std::vector<Operand> operands);
Instruction makeCompute(std::string_view opcode, std::vector<Operand> operands);
Instruction makeCopy(Operand result, Operand source);
Instruction makeJump(std::uint32_t target);

}  // namespace gpulab::sim
