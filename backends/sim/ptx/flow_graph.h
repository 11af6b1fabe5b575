// A function while it is being decoded, and the passes that turn it into its final form.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/instruction.h"

namespace gpulab::sim {

// Its last instruction is a Jump, a Branch, a Return or an Exit. Targets are the numbers of blocks.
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

// Puts the blocks in an order in which running the lowest instruction first makes divergent lanes meet again: each
// block before its successors, and each loop in one piece with one way back. Drops the blocks that cannot be reached.
void orderBlocks(FlowGraph& graph);

// Moves into registers the local variables whose address is never taken and which are always set before they are
// read. The others stay in local memory, where the checkers see them.
void promoteLocals(FlowGraph& graph);

// Makes direct the accesses through a pointer that is known to lead to a local object, such as `this` in an inlined
// method, so that the object can be promoted too. Returns whether there were any.
bool resolveLocalAddresses(FlowGraph& graph);

// Removes copies and unused results, and folds constants. Never removes or moves a memory access.
void simplify(FlowGraph& graph);

// Finds the parts of `if (level[v] < 0) level[v] = depth`: loads that are only compared, and stores to a place so
// tested of a value that is the same in every thread.
void markTestsAndSets(FlowGraph& graph);

// Tells loads that poll, and loads that an atomic goes on to check, from ordinary ones.
void classifyLoads(std::vector<Instruction>& code);

int countLiveRegisters(const FlowGraph& graph);

// For each register, whether some branch depends on it. Marks the instructions that bring such values in from memory.
std::vector<bool> findControlRegisters(FlowGraph& graph);

// Gives registers, constants and local objects their places, and joins the blocks.
void assemble(FlowGraph& graph, int warpSize, Function& function);

}  // namespace gpulab::sim
