#include "ptx/assembler/op_graph.h"

#include "base/utility/reversed.h"

namespace gpulab::sim {
namespace {

using Neighbours = std::map<std::uint64_t, NodeId>;  // Accesses of one size, by the constant of their address.

void merge(OpGraph& graph, const std::vector<NodeId>& pieces, int bytes,
           std::optional<std::uint8_t> Instruction::*width) {
  const bool isLoad = graph.nodes[pieces[0]].op.pipe == Pipe::load;
  const NodeId kept = isLoad ? std::ranges::min(pieces) : std::ranges::max(pieces);
  const std::uint32_t lowestAccess = graph.nodes[pieces[0]].op.access;
  for (const NodeId piece : pieces) {
    OpNode& node = graph.nodes[piece];
    std::optional<std::uint8_t>& merged = node.instruction->*width;
    merged = std::max<int>(merged.value_or(0), piece == pieces[0] ? bytes : 0);
    if (piece == kept) continue;
    node.op.pipe = Pipe::none;
    node.hasEffect = false;
    if (isLoad) node.sources = {kept};
    if (!isLoad) graph.nodes[kept].sources.push_back(piece);
  }
  graph.nodes[kept].op.access = lowestAccess;
}

void mergeNeighbours(OpGraph& graph, Neighbours accesses, std::optional<std::uint8_t> Instruction::*width) {
  const int bytes = graph.nodes[accesses.begin()->second].instruction->accessBytes();
  for (int wide = 16; wide > bytes; wide /= 2) {
    for (const auto& [start, node] : Neighbours(accesses)) {
      if (1 << graph.lowBitsOf(graph.nodes[node].address).zeros() < wide) continue;
      std::vector<NodeId> pieces;
      for (int offset = 0; offset < wide && accesses.contains(start + offset); offset += bytes) {
        pieces.push_back(accesses[start + offset]);
      }
      if (std::ssize(pieces) * bytes != wide) continue;
      merge(graph, pieces, wide, width);
      for (int offset = 0; offset < wide; offset += bytes) accesses.erase(start + offset);
    }
  }
}

// IADD3 and IMAD take three operands, LOP3 does any function of three, and a comparison can combine two predicates.
bool canAbsorb(const OpNode& user, const OpNode& source) {
  const auto isBitwise = [](const OpNode& node) {
    const std::string_view name = node.instruction != nullptr ? node.instruction->name : "";
    return name.starts_with("and.") || name.starts_with("or.") || name.starts_with("xor.");
  };
  if (source.instruction == nullptr || source.instruction->opcode != Opcode::compute || user.sources.size() > 2)
    return false;
  if (isBitwise(user)) return isBitwise(source) || source.instruction->compares;
  return user.op.pipe == Pipe::add && source.sources.size() <= 2 &&
         (source.op.pipe == Pipe::add || source.op.pipe == Pipe::multiply);
}

}  // namespace

void mergeSharedAccesses(OpGraph& graph, std::optional<std::uint8_t> Instruction::*width) {
  // Loads cannot be merged across a store, nor stores across a load, nor either across a barrier.
  std::map<std::tuple<std::map<NodeId, std::uint64_t>, int, std::uint32_t>, Neighbours> groups;
  Pipe gathered = Pipe::none;
  const auto flush = [&] {
    for (const auto& [key, accesses] : std::exchange(groups, {})) mergeNeighbours(graph, accesses, width);
  };
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const OpNode& node = graph.nodes[id];
    if (node.instruction == nullptr || (!node.hasEffect && node.op.pipe != Pipe::load)) continue;
    const Instruction& instruction = *node.instruction;
    if (instruction.space != Space::shared && instruction.space != Space::generic) continue;
    const Pipe pipe = node.op.pipe;
    if (std::exchange(gathered, pipe) != pipe) flush();
    if (instruction.space == Space::shared && (pipe == Pipe::load || pipe == Pipe::store) &&
        instruction.strength == Strength::plain) {
      groups[{node.address.terms, instruction.accessBytes(), node.predicatedBlock}].emplace(node.address.constant, id);
    }
  }
  flush();
}

void pruneAndFuse(OpGraph& graph) {
  std::vector<int> uses(graph.nodes.size());
  for (const auto& [slot, node] : graph.exports) ++uses[node];
  for (OpNode& node : reversed(graph.nodes)) {
    if (uses[&node - graph.nodes.data()] == 0 && !node.hasEffect) node = {};
    for (const NodeId source : node.sources) ++uses[source];
  }
  for (OpNode& node : graph.nodes) {
    const auto absorbed = std::ranges::find_if(
        node.sources, [&](NodeId source) { return uses[source] == 1 && canAbsorb(node, graph.nodes[source]); });
    if (absorbed == node.sources.end()) continue;
    const OpNode source = std::exchange(graph.nodes[*absorbed], {});
    node.sources.erase(absorbed);
    node.sources.insert(node.sources.end(), source.sources.begin(), source.sources.end());
    node.op.pipe = source.op.pipe;
    node.op.weight = std::max(node.op.weight, source.op.weight);
    node.instruction = nullptr;  // It has no operand to spare for another fusion.
  }
}

}  // namespace gpulab::sim
