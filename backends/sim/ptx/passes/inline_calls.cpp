#include <algorithm>

#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostCalleeInstructions = 600;
constexpr std::size_t mostCallerInstructions = 30'000;

std::size_t sizeOf(const FlowGraph& graph) {
  std::size_t size = 0;
  for (const BasicBlock& block : graph.blocks) size += block.size();
  return size;
}

// A pointer to a local variable must be seen to dangle once its function has returned. A finding about a barrier names
// the calls that lead to it. And an atomic affects how the loads before it are classified.
bool needsOwnFrame(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const bool synchronizes = opcode == Opcode::barrier || opcode == Opcode::gridBarrier || opcode == Opcode::atomic;
  return opcode == Opcode::localAddress || (synchronizes && instruction.site != noSite);
}

bool mayInline(const FlowGraph& caller, const Instruction& call, const FlowGraph& body) {
  const Function& callee = *call.callee;
  if (call.mode != callee.resultCount || call.callObjects.size() != callee.resultCount + callee.parameterCount)
    return false;
  for (std::size_t at = 0; at < call.callObjects.size(); ++at) {
    if (caller.objects[call.callObjects[at]].bytes < body.objects[at].bytes) return false;
  }
  return sizeOf(body) <= mostCalleeInstructions && std::ranges::none_of(body.blocks, [](const BasicBlock& block) {
           return std::ranges::any_of(block, needsOwnFrame);
         });
}

class InlinedCall {
 public:
  InlinedCall(FlowGraph& caller, Instruction call, const FlowGraph& body)
      : caller_(caller),
        call_(std::move(call)),
        body_(body),
        firstBlock_(caller.blocks.size()),
        firstRegister_(std::exchange(caller.registerCount, caller.registerCount + body.registerCount)) {
    // The callee works directly on the caller's arguments and return value, which become ordinary variables.
    for (const std::uint32_t object : call_.callObjects) {
      objects_[objects_.size()] = object;
      caller.objects[object].passesArguments = false;
      caller.objects[object].callScope = 0;
    }
  }

  // Appends the callee's blocks, whose returns lead to the block after them. Returns what replaces the call.
  BasicBlock appendBody() {
    for (const BasicBlock& block : body_.blocks) {
      BasicBlock copy = block;
      for (Instruction& instruction : copy) adopt(instruction);
      caller_.blocks.push_back(std::move(copy));
    }
    entry_.push_back(makeJump(firstBlock_));
    for (Instruction& instruction : entry_) instruction.site = call_.site;
    return std::move(entry_);
  }

 private:
  void adopt(Instruction& instruction) {
    if (instruction.opcode == Opcode::returnToCaller) instruction = makeJump(body_.blocks.size());
    if (instruction.site == noSite) instruction.site = call_.site;
    for (Operand& operand : instruction.operands) {
      operand.index = operand.constant ? caller_.constant(body_.constants[operand.index], operand.wide).index
                                       : firstRegister_ + operand.index;
    }
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::jump || opcode == Opcode::branch) instruction.target += firstBlock_;
    if (opcode == Opcode::branch) instruction.otherTarget += firstBlock_;
    if (opcode == Opcode::loadFrame || opcode == Opcode::storeFrame || opcode == Opcode::clearLocal)
      instruction.object = objectFor(instruction.object);
    for (std::uint32_t& object : instruction.callObjects) object = objectFor(object);
  }

  std::uint32_t objectFor(std::uint32_t ofCallee) {
    const auto [entry, isNew] = objects_.try_emplace(ofCallee, caller_.objects.size());
    if (!isNew) return entry->second;
    const LocalObject& object = caller_.objects.emplace_back(body_.objects[ofCallee]);
    if (!object.passesArguments) {
      entry_.emplace_back().opcode = Opcode::clearLocal;
      entry_.back().object = entry->second;
    }
    return entry->second;
  }

  FlowGraph& caller_;
  const Instruction call_;
  const FlowGraph& body_;
  const std::uint32_t firstBlock_;
  const std::uint32_t firstRegister_;
  std::map<std::size_t, std::uint32_t> objects_;
  BasicBlock entry_;
};

}  // namespace

bool inlineCalls(FlowGraph& graph, const std::function<const FlowGraph*(const Function&)>& bodyOf) {
  std::size_t size = sizeOf(graph);
  const std::size_t blockCount = graph.blocks.size();
  for (std::size_t original = 0; original < blockCount; ++original) {
    std::size_t current = original;
    for (Instruction& instruction : std::exchange(graph.blocks[original], {})) {
      const bool isWanted = instruction.callee != nullptr && size < mostCallerInstructions;
      const FlowGraph* body = isWanted ? bodyOf(*instruction.callee) : nullptr;
      if (body == nullptr || !mayInline(graph, instruction, *body)) {
        graph.blocks[current].push_back(std::move(instruction));
        continue;
      }
      size += sizeOf(*body);
      BasicBlock entry = InlinedCall(graph, std::move(instruction), *body).appendBody();
      std::ranges::move(entry, std::back_inserter(graph.blocks[current]));
      current = graph.blocks.size();
      graph.blocks.emplace_back();
    }
  }
  return graph.blocks.size() != blockCount;
}

void mergeBlocks(FlowGraph& graph) {
  std::vector<int> predecessors(graph.blocks.size());
  predecessors[0] = 1;
  for (const BasicBlock& block : graph.blocks) {
    for (const std::uint32_t next : successors(block)) ++predecessors[next];
  }
  for (std::uint32_t at = 0; at < graph.blocks.size(); ++at) {
    BasicBlock& block = graph.blocks[at];
    while (block.back().opcode == Opcode::jump && block.back().target > at && predecessors[block.back().target] == 1) {
      const std::uint32_t next = block.back().target;
      block.pop_back();
      // What is left of the next block cannot be reached, and orderBlocks() removes it.
      std::ranges::move(std::exchange(graph.blocks[next], {makeJump(next)}), std::back_inserter(block));
    }
  }
  orderBlocks(graph);
}

}  // namespace gpulab::sim
