#include <algorithm>

#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// The computations earlier in a basic block whose results and sources all still have their values.
class Definitions {
 public:
  explicit Definitions(std::size_t registerCount) : lastWrites_(registerCount) {}

  void startBlock() { blockStart_ = ++now_; }

  void note(const Instruction& instruction) {
    ++now_;
    for (const Operand& result : instruction.results()) lastWrites_[result.index] = {&instruction, now_};
  }

  // Null unless the operand is the result of such a computation with this opcode.
  [[nodiscard]] const Instruction* find(const Operand& operand, std::string_view opcode) const {
    if (operand.constant) return nullptr;
    const Write& write = lastWrites_[operand.index];
    if (write.time < blockStart_ || write.instruction->opcode != Opcode::compute || write.instruction->name != opcode)
      return nullptr;
    const bool isIntact = std::ranges::all_of(write.instruction->sources(), [&](const Operand& source) {
      return source.constant || lastWrites_[source.index].time < write.time;
    });
    return isIntact ? write.instruction : nullptr;
  }

 private:
  struct Write {
    const Instruction* instruction = nullptr;
    std::size_t time = 0;
  };

  std::vector<Write> lastWrites_;
  std::size_t now_ = 0, blockStart_ = 0;
};

// A product that can be part of a multiply-add with this opcode.
struct FusedProduct {
  std::string_view opcode;
  Operand left, right;
};

std::optional<FusedProduct> findScaledIndex(FlowGraph& graph, const Definitions& earlier, const Operand& value) {
  const Instruction* shift = earlier.find(value, "shl.b64");
  const Instruction* scaling = shift != nullptr ? shift : earlier.find(value, "mul.lo.s64");
  if (scaling == nullptr || !scaling->sources()[1].constant) return std::nullopt;
  const std::uint64_t amount = graph.constants[scaling->sources()[1].index];
  if (amount >= (shift != nullptr ? 31 : INT32_MAX)) return std::nullopt;
  const Operand scale = graph.constant(shift != nullptr ? 1ULL << amount : amount, false);
  if (const Instruction* index = earlier.find(scaling->sources()[0], "cvt.s64.s32"))
    return FusedProduct{"mad.wide.s32", index->sources()[0], scale};
  if (const Instruction* index = earlier.find(scaling->sources()[0], "cvt.u64.u32"))
    return FusedProduct{"mad.wide.u32", index->sources()[0], scale};
  return std::nullopt;
}

std::optional<FusedProduct> findProduct(FlowGraph& graph, const Definitions& earlier, const Operand& value) {
  static constexpr std::pair<std::string_view, std::string_view> fusions[] = {
      {"mul.lo.s32", "mad.lo.s32"}, {"mul.wide.s32", "mad.wide.s32"}, {"mul.wide.u32", "mad.wide.u32"}};
  for (const auto& [multiplication, fused] : fusions) {
    if (const Instruction* product = earlier.find(value, multiplication))
      return FusedProduct{fused, product->sources()[0], product->sources()[1]};
  }
  return findScaledIndex(graph, earlier, value);
}

void foldOffset(const FlowGraph& graph, const Definitions& earlier, Instruction& access) {
  if ((access.opcode != Opcode::load && access.opcode != Opcode::store) || access.strength != Strength::plain) return;
  Operand& base = access.sources()[0];
  const Instruction* sum = earlier.find(base, "add.s64");
  if (sum == nullptr || sum->sources()[0].constant == sum->sources()[1].constant) return;
  const int constantSide = sum->sources()[0].constant ? 0 : 1;
  access.offset = static_cast<std::int64_t>(access.offset + graph.constants[sum->sources()[constantSide].index]);
  base = sum->sources()[1 - constantSide];
}

}  // namespace

void fuseAddresses(FlowGraph& graph) {
  Definitions earlier(graph.registerCount);
  for (BasicBlock& block : graph.blocks) {
    earlier.startBlock();
    for (Instruction& sum : block) {
      for (int side = 0; side < 2 && sum.opcode == Opcode::compute && (sum.name == "add.s32" || sum.name == "add.s64");
           ++side) {
        const std::optional<FusedProduct> product = findProduct(graph, earlier, sum.sources()[side]);
        if (!product) continue;
        const SiteId site = sum.site;
        sum = makeCompute(product->opcode, {sum.operands[0], product->left, product->right, sum.sources()[1 - side]});
        sum.site = site;
      }
      foldOffset(graph, earlier, sum);
      earlier.note(sum);
    }
  }
}

}  // namespace gpulab::sim
