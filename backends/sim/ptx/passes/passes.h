// The passes that turn a flow graph into a function's final form.
#pragma once

#include "ptx/code/flow_graph.h"

namespace gpulab::sim {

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
