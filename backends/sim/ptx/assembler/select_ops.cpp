// Much of PTX is address arithmetic that a GPU does not run: a constant offset is a part of a load, and a scale is a
// part of an addition. So integer values are kept as linear forms, and an instruction is made only when one is needed.
#include "ptx/assembler/select_ops.h"

#include <set>

#include "ptx/assembler/op_costs.h"

namespace gpulab::sim {
namespace {

struct SymbolicValue {
  LinearForm form;
  NodeId node = 0;        // What it is computed from.
  bool isScaled = false;  // No node has its terms yet.
};

class OpSelector {
 public:
  OpSelector(const FlowGraph& graph, const RegisterFacts& facts, const RegionSource& region, bool isUnrolled)
      : graph_(graph), facts_(facts), region_(region), isUnrolled_(isUnrolled) {}

  void addIteration(std::uint32_t firstAccess, bool isLast) {
    for (const RegionInstruction& member : region_.instructions) {
      Instruction& instruction = *member.instruction;
      member_ = &member;
      const bool endsRegion = &instruction == region_.exitBranch && isLast;
      if (instruction.opcode == Opcode::jump || instruction.opcode == Opcode::unsupported ||
          (instruction.opcode == Opcode::branch && !endsRegion)) {
        continue;
      }
      if (isTraced(instruction, graph_) && !isFreeConstant(instruction)) {
        addAccess(instruction, firstAccess);
      } else if (const std::optional<SymbolicValue> linear = linearResult(instruction)) {
        write(instruction.operands[0], *linear);
      } else {
        addOther(instruction);
      }
    }
  }

  OpGraph finish() {
    for (const std::uint32_t index : written_) {
      if (const ValueSlot slot = facts_[{index}].slot) ops_.exports.emplace_back(slot, whole(values_[index]));
    }
    return std::move(ops_);
  }

 private:
  static constexpr std::size_t mostTerms = 8;

  NodeId add(OpNode node) {
    std::erase(node.sources, 0);
    node.op.site = member_->instruction->site;
    ops_.nodes.push_back(std::move(node));
    return ops_.nodes.size() - 1;
  }

  NodeId add(Pipe pipe, std::vector<NodeId> sources) {
    OpNode node{.sources = std::move(sources)};
    node.op.pipe = pipe;
    return add(std::move(node));
  }

  SymbolicValue opaque(NodeId node, LowBits low) {
    ops_.nodes[node].low = low;
    SymbolicValue value{{{{node, 1}}, 0}, node};
    computed_[value.form.terms][0] = node;
    return value;
  }

  SymbolicValue read(const Operand& operand) {
    if (operand.constant) return {{{}, graph_.constants[operand.index]}};
    const auto [entry, isNew] = values_.try_emplace(operand.index);
    if (isNew) {
      const NodeId input = add({.input = facts_[operand].slot, .isLoadedInput = facts_[operand].isLoaded});
      entry->second = opaque(input, isUnrolled_ ? facts_.lowBitsOnEntry(operand, region_) : facts_.lowBitsOf(operand));
    }
    return entry->second;
  }

  // A predicated write leaves the old value in some lanes, so the register then depends on both.
  void write(const Operand& result, SymbolicValue value) {
    if (member_->guard && facts_[result].writes > 1) {
      const Pipe pipe = member_->instruction->opcode == Opcode::copy && value.node == 0 ? Pipe::add : Pipe::none;
      value = opaque(add(pipe, {whole(value), read(result).node}), facts_.lowBitsOf(result));
    }
    values_[result.index] = std::move(value);
    written_.insert(result.index);
  }

  // A node that holds the value, apart from a constant.
  NodeId base(const SymbolicValue& value) {
    if (!value.isScaled) return value.node;
    const auto known = computed_.find(value.form.terms);
    return known != computed_.end() ? known->second.begin()->second : whole(value);
  }

  NodeId whole(const SymbolicValue& value) {
    if (value.form.terms.empty()) return 0;
    const auto [entry, isNew] = computed_[value.form.terms].try_emplace(value.form.constant);
    if (isNew) entry->second = add(Pipe::add, {value.node});
    return entry->second;
  }

  // The sum of the values, each times its factor.
  std::optional<SymbolicValue> combine(std::initializer_list<std::pair<SymbolicValue, std::uint64_t>> parts) {
    SymbolicValue sum;
    std::vector<NodeId> sources;
    int scaled = 0;
    for (const auto& [part, factor] : parts) {
      sum.form.add(part.form, factor);
      if (part.node != 0) sources.push_back(part.node);
      scaled += static_cast<int>(part.node != 0 && (part.isScaled || (factor != 1 && factor != -1ULL)));
    }
    if (sum.form.terms.size() > mostTerms) return std::nullopt;
    if (sum.form.terms.empty()) return sum;
    if (const auto known = computed_.find(sum.form.terms); known != computed_.end()) {
      sum.node = known->second.begin()->second;
    } else if (sources.size() == 1) {
      sum.node = sources[0];
      sum.isScaled = true;
    } else {
      // One instruction scales one operand and adds the other, even to 64 bits. A plain 64-bit addition takes two.
      Instruction& instruction = *member_->instruction;
      sum.node = computed_[sum.form.terms][sum.form.constant] = add(Pipe::add, sources);
      ops_.nodes[sum.node].op.weight = scaled == 2 || (scaled == 0 && instruction.operands[0].wide) ? 2 : 1;
      if (scaled == 0) ops_.nodes[sum.node].instruction = &instruction;
    }
    return sum;
  }

  std::optional<SymbolicValue> product(const SymbolicValue& left, const SymbolicValue& right,
                                       const SymbolicValue& addend) {
    if (right.node == 0) return combine({{left, right.form.constant}, {addend, 1}});
    if (left.node == 0) return combine({{right, left.form.constant}, {addend, 1}});
    return std::nullopt;
  }

  std::optional<SymbolicValue> linearResult(const Instruction& instruction) {
    const auto source = [&](std::size_t at) {
      SymbolicValue value = read(instruction.sources()[at]);
      if (value.node == 0 && !instruction.sources()[at].wide)
        value.form.constant = static_cast<std::int32_t>(value.form.constant);
      return value;
    };
    switch (integerOperationOf(instruction)) {
      case IntegerOperation::same: return source(0);
      case IntegerOperation::add: return combine({{source(0), 1}, {source(1), 1}});
      case IntegerOperation::subtract: return combine({{source(0), 1}, {source(1), -1}});
      case IntegerOperation::multiply: return product(source(0), source(1), {});
      case IntegerOperation::multiplyAdd: return product(source(0), source(1), source(2));
      case IntegerOperation::shiftLeft:
        return source(1).node == 0 ? combine({{source(0), 1ULL << source(1).form.constant % 64}}) : std::nullopt;
      case IntegerOperation::bitOr:  // Clang writes an addition as `or` when it knows that nothing carries.
        if (source(1).node != 0 || source(1).form.constant >> ops_.lowBitsOf(source(0).form).zeros() != 0) break;
        return combine({{source(0), 1}, {source(1), 1}});
      default: break;
    }
    return std::nullopt;
  }

  // Constant memory at a fixed address is read like a kernel's argument.
  bool isFreeConstant(const Instruction& instruction) {
    return instruction.opcode == Opcode::load && instruction.space == Space::constant &&
           read(instruction.sources()[0]).node == 0;
  }

  void finishNode(Instruction& instruction, OpNode node) {
    node.instruction = &instruction;
    if (member_->guard) node.sources.push_back(read(*member_->guard).node);
    const NodeId id = add(std::move(node));
    const bool isAlone = instruction.resultCount == 1;
    for (const Operand& result : instruction.results()) {
      write(result, opaque(isAlone ? id : add(Pipe::none, {id}), facts_.lowBitsOf(result)));
    }
  }

  void addAccess(Instruction& instruction, std::uint32_t firstAccess) {
    OpNode node{machineOpFor(instruction, false)};
    node.op.access = firstAccess + instruction.access;
    node.hasEffect = node.op.pipe != Pipe::load || node.op.bypassesL1;
    node.predicatedBlock = member_->guard ? member_->block : 0;
    std::span<const Operand> values = instruction.sources();
    if (instruction.opcode != Opcode::loadFrame && instruction.opcode != Opcode::storeFrame) {
      const SymbolicValue address = read(values[0]);
      node.address = address.form;
      node.sources = {base(address)};
      if (instruction.opcode == Opcode::atomic) markCombining(instruction);
      values = values.subspan(1);
    }
    node.address.constant += instruction.offset;
    for (const Operand& value : values) node.sources.push_back(whole(read(value)));
    finishNode(instruction, std::move(node));
  }

  // The lanes of a warp combine their integers first if they are known to have one address. In shared memory, an
  // addition of 1 counts the lanes for each address.
  void markCombining(Instruction& atomic) const {
    const auto kind = atomic.modeAs<AtomicKind>();
    const Operand& value = atomic.sources()[1];
    atomic.combinesLanes = (kind == AtomicKind::add || kind == AtomicKind::min || kind == AtomicKind::max) &&
                           facts_[atomic.sources()[0]].isUniform;
    atomic.countsLanes =
        kind == AtomicKind::add && !atomic.resultUsed && value.constant && graph_.constants[value.index] == 1;
  }

  bool hasInvariantOperand(const Instruction& instruction) {
    const bool divides = instruction.name.starts_with("div") || instruction.name.starts_with("rem");
    if (!divides) return !instruction.sources().empty() && instruction.sources()[0].constant;
    const Operand& divisor = instruction.sources()[1];
    const auto writesDivisor = [&](const RegionInstruction& member) {
      return std::ranges::count(member.instruction->results(), divisor) > 0;
    };
    return !divisors_.insert(read(divisor).node).second || divisor.constant ||
           (region_.repeats ? std::ranges::none_of(region_.instructions, writesDivisor)
                            : region_.isInLoop && facts_[divisor].isFixed);
  }

  void addOther(Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    // Clang does not hoist inline assembly out of loops, but ptxas does.
    const bool isHoisted = instruction.resultCount == 1 && region_.isInLoop && facts_[instruction.operands[0]].isFixed;
    OpNode node;
    if (isHoisted) return finishNode(instruction, node);
    if (opcode == Opcode::load || opcode == Opcode::loadParameter) {
      node.op.pipe = Pipe::add;
      node.op.weight = 0.5;  // One instruction fetches two words.
      return finishNode(instruction, node);
    }
    node.op = machineOpFor(instruction, hasInvariantOperand(instruction));
    if (opcode == Opcode::loadFrame || opcode == Opcode::storeFrame) node.op.pipe = Pipe::add;
    node.hasEffect = instruction.resultCount == 0 || opcode == Opcode::barrier;
    // A shift and an `or` that pack two values are one instruction.
    const bool packs = integerOperationOf(instruction) == IntegerOperation::bitOr;
    for (const Operand& source : instruction.sources()) {
      node.sources.push_back(packs ? read(source).node : whole(read(source)));
    }
    finishNode(instruction, std::move(node));
  }

  const FlowGraph& graph_;
  const RegisterFacts& facts_;
  const RegionSource& region_;
  const bool isUnrolled_;
  const RegionInstruction* member_ = nullptr;
  OpGraph ops_;
  std::map<std::uint32_t, SymbolicValue> values_;  // By register.
  std::set<std::uint32_t> written_;
  std::set<NodeId> divisors_;
  std::map<std::map<NodeId, std::uint64_t>, std::map<std::uint64_t, NodeId>> computed_;  // By terms, then by constant.
};

}  // namespace

OpGraph selectOps(const FlowGraph& graph, const RegisterFacts& facts, const RegionSource& region,
                  std::uint32_t iterations, std::uint32_t accessCount) {
  OpSelector selector(graph, facts, region, iterations > 1);
  for (std::uint32_t iteration = 0; iteration < iterations; ++iteration) {
    selector.addIteration(iteration * accessCount, iteration + 1 == iterations);
  }
  OpGraph ops = selector.finish();
  mergeSharedAccesses(ops, iterations > 1 ? &Instruction::bytesIfUnrolled : &Instruction::mergedBytes);
  pruneAndFuse(ops);
  return ops;
}

}  // namespace gpulab::sim
