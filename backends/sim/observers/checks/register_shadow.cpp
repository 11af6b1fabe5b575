#include "observers/checks/register_shadow.h"

#include <algorithm>

#include "machine/interpreter.h"

namespace gpulab::sim {

std::uint64_t RegisterShadow::undefinedBits(const Operand& operand, int lane) const {
  if (originOf(operand) == 0) return 0;
  const std::byte* shadow = shadowOf(operand);
  return operand.wide ? reinterpret_cast<const std::uint64_t*>(shadow)[lane]
                      : reinterpret_cast<const std::uint32_t*>(shadow)[lane];
}

LaneMask RegisterShadow::undefinedLanes(const Operand& operand, LaneMask lanes) const {
  LaneMask found = 0;
  if (originOf(operand) == 0) return found;
  forEachLane(lanes, [&](int lane) { found |= LaneMask{undefinedBits(operand, lane) != 0} << lane; });
  return found;
}

void RegisterShadow::mark(const Step& step, const Operand& result, LaneMask lanes, OriginId origin,
                          const PerLane<std::uint64_t>& bits) {
  Frame& frame = step.frame;
  if (!std::exchange(inUse, true)) {
    undefinedRegisters = 0;
    shadows.resize(frame.registers.size());
    origins.assign(frame.registers.size(), 0);
  }
  OriginId& kept = origins[result.index / sizeof(LaneStorage)];
  std::byte* shadow = shadowOf(result);
  const std::size_t width = result.wide ? 8 : 4;
  if (kept == 0) std::memset(shadow, 0, width * step.block.warpSize);
  std::uint64_t any = 0;
  forEachLane(lanes, [&](int lane) {
    std::memcpy(shadow + lane * width, &bits[lane], width);
    any |= result.wide ? bits[lane] : static_cast<std::uint32_t>(bits[lane]);
  });
  undefinedRegisters -= kept != 0 ? 1 : 0;
  if (any != 0) {
    kept = origin;
  } else if (undefinedLanes(result, frame.lanes) == 0) {
    kept = 0;
  }
  undefinedRegisters += kept != 0 ? 1 : 0;
  frame.isObserved = frame.isAlwaysObserved || undefinedRegisters != 0;
}

void RegisterShadow::markDefined(const Step& step, const Operand& result, LaneMask lanes) {
  if (originOf(result) != 0) mark(step, result, lanes, 0, {});
}

// An operation that only moves bits moves their shadows in the same way.
PerLane<std::uint64_t> RegisterShadow::moveShadows(const Step& step) const {
  const Instruction& instruction = step.instruction;
  static constexpr std::array<LaneStorage, 4> zeros{};
  std::array<LaneStorage, 4> moved{};
  std::vector<std::byte*> operands{moved[0].bytes};
  for (const Operand& source : instruction.sources()) {
    const bool isData = (instruction.movedSources >> (operands.size() - 1) & 1) != 0;
    operands.push_back(!isData                 ? step.storage(source)
                       : originOf(source) != 0 ? shadowOf(source)
                                               : const_cast<std::byte*>(zeros[0].bytes));
  }
  computeLanes(step, operands, step.lanes);
  PerLane<std::uint64_t> bits{};
  const std::size_t width = instruction.operands[0].wide ? 8 : 4;
  forEachLane(step.lanes, [&](int lane) { std::memcpy(&bits[lane], operands[0] + lane * width, width); });
  return bits;
}

// A result bit of `and` is defined if either input is a defined 0. For `or`, a defined 1 has the same effect.
std::uint64_t RegisterShadow::maskShadows(const Step& step, int lane) const {
  const std::uint64_t invert = step.instruction.flow == BitFlow::bitOr ? ~0ULL : 0;
  const std::uint64_t left = undefinedBits(step.source(0), lane);
  const std::uint64_t right = undefinedBits(step.source(1), lane);
  return (left & right) | (left & (step.get(step.source(1), lane) ^ invert)) |
         (right & (step.get(step.source(0), lane) ^ invert));
}

// Runs the matrix instruction on the shadows. An undefined row or column then affects only its own results, which
// padded tiles rely on. The shadow of an undefined float is a NaN, so it marks every sum that it enters. An undefined
// integer marks a sum only if the other factor is undefined too, because a defined factor might be zero.
void RegisterShadow::propagateThroughMatrix(const Step& step, OriginId origin) {
  const Instruction& instruction = step.instruction;
  std::vector<std::array<LaneStorage, 4>> scratch(instruction.operands.size());
  std::vector<std::byte*> operands;
  for (const Operand& operand : instruction.operands) {
    const bool hasShadow = operands.size() >= instruction.resultCount && originOf(operand) != 0;
    operands.push_back(hasShadow ? shadowOf(operand) : scratch[operands.size()][0].bytes);
  }
  computeLanes(step, operands, step.lanes);
  const bool multiplies = instruction.unit == Unit::tensor;
  for (std::size_t at = 0; at < instruction.resultCount; ++at) {
    const std::size_t width = instruction.operands[at].wide ? 8 : 4;
    PerLane<std::uint64_t> bits{};
    forEachLane(step.lanes, [&](int lane) {
      std::uint64_t word = 0;
      std::memcpy(&word, operands[at] + lane * width, width);
      const bool isOneHalfOfAPair = word == 0x7fff || word == 0x7fff0000;
      bits[lane] = !multiplies || word == 0 ? word : isOneHalfOfAPair ? word | word << 1 : ~std::uint64_t{0};
    });
    mark(step, instruction.operands[at], step.lanes, multiplies ? origin | computedFlag : origin, bits);
  }
}

void RegisterShadow::propagate(const Step& step) {
  const Instruction& instruction = step.instruction;
  const bool isCopy = instruction.opcode == Opcode::copy;
  OriginId origin = 0;
  LaneMask mixed = 0;
  for (std::size_t at = 0; at < instruction.sources().size(); ++at) {
    const LaneMask lanes = undefinedLanes(step.source(at), step.lanes);
    if (lanes == 0) continue;
    origin = std::max(origin, originOf(step.source(at)));
    const bool isControl = instruction.flow == BitFlow::move && (instruction.movedSources >> at & 1) == 0;
    if (!isCopy && (instruction.flow == BitFlow::mix || isControl)) mixed |= lanes;
  }
  if (origin != 0 && instruction.acrossLanes) return propagateThroughMatrix(step, origin);
  if (origin == 0) {
    for (const Operand& result : instruction.results()) markDefined(step, result, step.lanes);
    return;
  }
  PerLane<std::uint64_t> bits = instruction.flow == BitFlow::move ? moveShadows(step) : PerLane<std::uint64_t>{};
  forEachLane(step.lanes, [&](int lane) {
    if (isCopy) bits[lane] = undefinedBits(step.source(0), lane);
    if (instruction.flow == BitFlow::bitAnd || instruction.flow == BitFlow::bitOr) bits[lane] = maskShadows(step, lane);
    if (hasLane(mixed, lane)) bits[lane] = ~0ULL;
  });
  for (const Operand& result : instruction.results()) {
    mark(step, result, step.lanes, mixed != 0 ? origin | computedFlag : origin, bits);
  }
}

}  // namespace gpulab::sim
