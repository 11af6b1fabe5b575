// The machine instructions of a region before they are put in order, each with those that it depends on.
#pragma once

#include <map>

#include "ptx/assembler/register_facts.h"

namespace gpulab::sim {

using NodeId = std::uint32_t;

// A sum of multiples of other values, and a constant. Two addresses with the same terms are a known distance apart.
struct LinearForm {
  std::map<NodeId, std::uint64_t> terms;
  std::uint64_t constant = 0;

  void add(const LinearForm& other, std::uint64_t factor) {
    constant += factor * other.constant;
    for (const auto& [node, multiple] : other.terms) {
      if ((terms[node] += factor * multiple) == 0) terms.erase(node);
    }
  }
};

struct OpNode {
  MachineOp op{};
  std::vector<NodeId> sources{};
  Instruction* instruction = nullptr;  // Null for a value from outside the region, and for what the model adds.
  ValueSlot input = 0;                 // For a value from outside.
  bool isLoadedInput = false;
  bool hasEffect = false;  // It is needed even if nothing uses its result.
  LowBits low{};
  // These two are for an access.
  LinearForm address{};
  std::uint32_t predicatedBlock = 0;
};

// A node comes after its sources. The first node stands for all constants.
struct OpGraph {
  std::vector<OpNode> nodes{1};
  std::vector<std::pair<ValueSlot, NodeId>> exports;

  [[nodiscard]] LowBits lowBitsOf(const LinearForm& form) const {
    LowBits low = LowBits::of(form.constant);
    for (const auto& [node, multiple] : form.terms) low = low + nodes[node].low * LowBits::of(multiple);
    return low;
  }
};

// Turns aligned runs of neighbouring loads or stores in shared memory into one wide access each. The instructions are
// told their new width, which is the field that `width` selects.
void mergeSharedAccesses(OpGraph& graph, std::optional<std::uint8_t> Instruction::*width);

// Removes what nothing uses, and fuses the pairs that one machine instruction can do, such as a * b + c.
void pruneAndFuse(OpGraph& graph);

}  // namespace gpulab::sim
