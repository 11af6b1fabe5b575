#include "machine/transfers.h"

#include <cmath>
#include <type_traits>

namespace gpulab::sim {
namespace {

template <class Element>
using RegisterWord = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;

template <class Element>
void loadElement(const Access& access, LaneMask lanes, int element) {
  const Step& step = access.step;
  auto* __restrict to = step.words<RegisterWord<Element>>(step.instruction.operands[element]);
  const std::byte* data = access.region.data + element * sizeof(Element);
  forEachPosition(access, lanes, [=](int lane, std::size_t position) { to[lane] = readAt<Element>(data + position); });
  if (sizeof(Element) < 4 && step.instruction.isSigned) {
    forEachLane(lanes, [&](int lane) { to[lane] = extend(to[lane], step.instruction); });
  }
}

// Returns the lanes that changed memory.
template <class Element>
LaneMask storeElement(const Access& access, LaneMask lanes, int element, const Operand& value) {
  const Step& step = access.step;
  const auto* from = step.words<RegisterWord<Element>>(value);
  std::byte* data = access.region.data + element * sizeof(Element);
  LaneMask changed = 0;
  forEachPosition(access, lanes, [&changed, from, data](int lane, std::size_t position) {
    const auto bits = static_cast<Element>(from[lane]);
    changed |= LaneMask{readAt<Element>(data + position) != bits} << lane;
    std::memcpy(data + position, &bits, sizeof bits);
  });
  return changed;
}

std::uint64_t addFloats(std::uint64_t old, std::uint64_t value, int bytes, bool flushesSubnormals) {
  if (bytes == 8) return std::bit_cast<std::uint64_t>(std::bit_cast<double>(old) + std::bit_cast<double>(value));
  const auto flushed = [&](float number) {
    return flushesSubnormals && std::fpclassify(number) == FP_SUBNORMAL ? std::copysign(0.0F, number) : number;
  };
  const float sum = flushed(flushed(readAt<float>(&old)) + flushed(readAt<float>(&value)));
  return std::isnan(sum) ? 0x7fffffff : std::bit_cast<std::uint32_t>(sum);
}

std::uint64_t addPacked(const Instruction& instruction, std::uint64_t old, std::uint64_t value) {
  std::array<LaneStorage, 3> lanes{};
  std::memcpy(&lanes[1], &old, 4);
  std::memcpy(&lanes[2], &value, 4);
  const std::array<void*, 3> operands{&lanes[0], &lanes[1], &lanes[2]};
  instruction.run(operands.data(), instruction.variant);
  return readAt<std::uint32_t>(operands[0]);
}

// `old` and `value` are extended to 64 bits by their sign.
std::uint64_t atomicResult(const Access& access, int lane, std::uint64_t old, std::uint64_t value) {
  const Instruction& instruction = access.step.instruction;
  const bool isLess =
      instruction.isSigned ? static_cast<std::int64_t>(value) < static_cast<std::int64_t>(old) : value < old;
  switch (instruction.modeAs<AtomicKind>()) {
    case AtomicKind::add: return old + value;
    case AtomicKind::addFloat: return addFloats(old, value, access.bytes, access.region.kind == RegionKind::global);
    case AtomicKind::addPacked: return addPacked(instruction, old, value);
    case AtomicKind::min: return isLess ? value : old;
    case AtomicKind::max: return isLess ? old : value;
    case AtomicKind::inc: return old >= value ? 0 : old + 1;
    case AtomicKind::dec: return old == 0 || old > value ? value : old - 1;
    case AtomicKind::bitAnd: return old & value;
    case AtomicKind::bitOr: return old | value;
    case AtomicKind::bitXor: return old ^ value;
    case AtomicKind::exchange: return value;
    case AtomicKind::cas: return old == value ? access.step.get(access.step.source(2), lane) : old;
  }
  return old;
}

template <class Element>
LaneMask updateElements(const Access& access, LaneMask lanes) {
  const Step& step = access.step;
  const Instruction& instruction = step.instruction;
  LaneMask unchanged = 0;
  forEachLane(lanes, [&](int lane) {
    const std::size_t position = access.positionOf(lane);
    const auto old = readAt<Element>(access.region.data + position);
    const auto updated = static_cast<Element>(
        atomicResult(access, lane, extend(old, instruction), extend(step.get(step.source(1), lane), instruction)));
    std::memcpy(access.region.data + position, &updated, sizeof updated);
    step.set(instruction.operands[0], lane, extend(old, instruction));
    unchanged |= LaneMask{updated == old} << lane;
  });
  return unchanged;
}

}  // namespace

void loadLanes(const Access& access, LaneMask lanes) {
  const Instruction& load = access.step.instruction;
  withElementType(load.elementBytes, [&]<class Element>(Element) {
    for (int element = 0; element < load.elementCount; ++element) loadElement<Element>(access, lanes, element);
  });
}

LaneMask storeLanes(const Access& access, LaneMask lanes) {
  const Instruction& store = access.step.instruction;
  const std::span values = std::span(store.operands).last(store.elementCount);
  return withElementType(store.elementBytes, [&]<class Element>(Element) {
    LaneMask changed = 0;
    for (int element = 0; element < store.elementCount; ++element) {
      changed |= storeElement<Element>(access, lanes, element, values[element]);
    }
    return lanes & ~changed;
  });
}

LaneMask updateLanes(const Access& access, LaneMask lanes) {
  return withElementType(access.bytes, [&]<class Element>(Element) { return updateElements<Element>(access, lanes); });
}

}  // namespace gpulab::sim
