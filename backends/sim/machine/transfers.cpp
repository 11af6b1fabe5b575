#include "machine/transfers.h"

#include <cmath>

#include "ptx/code/mbarrier.h"

namespace gpulab::sim {
namespace {

template <class Element>
using RegisterWord = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;

LocalMemory localMemoryOf(const Access& access) {
  return {access.region.frame->locals.data(), access.step.block.warpSize};
}

void extendSigns(const Step& step, const Operand& result, LaneMask lanes) {
  const Instruction& load = step.instruction;
  if (load.elementBytes >= 4 || !load.isSigned) return;
  auto* words = step.words<std::uint32_t>(result);
  forAllLanes(lanes, [words, unused = 32 - 8 * load.elementBytes](int lane) {
    words[lane] = static_cast<std::int32_t>(words[lane] << unused) >> unused;
  });
}

template <class Element>
void loadFromRegion(const Access& access, LaneMask lanes, int element) {
  const Step& step = access.step;
  auto* __restrict to = step.words<RegisterWord<Element>>(step.instruction.operands[element]);
  const LaneOffsets offsets = access.offsets + element * sizeof(Element);
  const int first = firstLane(lanes);
  const std::byte* data = access.region.data;
  if (access.stride == std::int64_t{sizeof(Element)}) {
    const std::byte* from = data + offsets[first];
    if (sizeof(Element) >= 4 && lanes == firstLanes(laneGroup)) {
      std::memcpy(to, from, laneGroup * sizeof(Element));
      return;
    }
    forAllLanes(lanes, [=](int lane) { to[lane] = readAt<Element>(from + (lane - first) * sizeof(Element)); });
  } else if (access.stride == 0) {
    forAllLanes(lanes, [to, value = readAt<Element>(data + offsets[first])](int lane) { to[lane] = value; });
  } else {
    forAllLanes(lanes, [to, origin = data + offsets.origin, distances = offsets.distances](int lane) {
      to[lane] = readAt<Element>(origin + distances[lane]);
    });
  }
}

template <class Element>
void loadElement(const Access& access, LaneMask lanes, int element) {
  if (access.region.frame == nullptr) return loadFromRegion<Element>(access, lanes, element);
  auto* to = access.step.words<RegisterWord<Element>>(access.step.instruction.operands[element]);
  const LocalMemory locals = localMemoryOf(access);
  const LaneOffsets offsets = access.offsets + (access.region.offsetInFrame + element * sizeof(Element));
  if (access.stride == 0) return locals.load(offsets[firstLane(lanes)], sizeof(Element), lanes, to);
  forEachLane(lanes, [&](int lane) { to[lane] = locals.read(offsets[lane], sizeof(Element), lane); });
}

void storeLocalElement(const Access& access, LaneMask lanes, int element, const Operand& value) {
  const Step& step = access.step;
  const LocalMemory locals = localMemoryOf(access);
  const int bytes = step.instruction.elementBytes;
  const std::size_t start = access.region.offsetInFrame + element * bytes;
  if (access.stride == 0) {
    locals.store(start + access.offsets[firstLane(lanes)], bytes,
                 writableLanesOf(*access.region.frame, lanes, step.block.warpSize), step.storage(value));
    return;
  }
  forEachLane(lanes, [&](int lane) { locals.write(start + access.offsets[lane], bytes, lane, step.get(value, lane)); });
}

// Returns the lanes that changed memory.
template <class Element>
LaneMask storeElement(const Access& access, LaneMask lanes, int element, const Operand& value) {
  const auto* __restrict from = access.step.words<RegisterWord<Element>>(value);
  const LaneOffsets offsets = access.offsets + element * sizeof(Element);
  std::byte* data = access.region.data;
  if (access.stride == std::int64_t{sizeof(Element)} && lanes == firstLanes(laneGroup)) {
    std::byte* __restrict to = data + offsets[0];
    std::uint32_t changed = 0;
    for (int lane = 0; lane < laneGroup; ++lane) {
      const auto bits = static_cast<Element>(from[lane]);
      changed |= laneBitOfWord<1>[lane] & -static_cast<std::uint32_t>(readAt<Element>(to + lane * sizeof bits) != bits);
      std::memcpy(to + lane * sizeof bits, &bits, sizeof bits);
    }
    return changed;
  }
  LaneMask changed = 0;
  forAllLanes(lanes, [&changed, from, data, offsets](int lane) {
    const auto bits = static_cast<Element>(from[lane]);
    changed |= LaneMask{readAt<Element>(data + offsets[lane]) != bits} << lane;
    std::memcpy(data + offsets[lane], &bits, sizeof bits);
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

struct AtomicOperands {
  std::uint64_t old;
  std::uint64_t value;
  std::uint64_t replacement = 0;  // For a compare-and-swap.
};

[[gnu::always_inline]] inline std::uint64_t atomicResult(const Instruction& atomic, RegionKind kind,
                                                         const AtomicOperands& operands) {
  const std::uint64_t old = extend(operands.old, atomic), value = extend(operands.value, atomic);
  const bool isLess = atomic.isSigned ? static_cast<std::int64_t>(value) < static_cast<std::int64_t>(old) : value < old;
  switch (atomic.modeAs<AtomicKind>()) {
    case AtomicKind::add: return old + value;
    case AtomicKind::addFloat: return addFloats(old, value, atomic.elementBytes, kind == RegionKind::global);
    case AtomicKind::addPacked: return addPacked(atomic, old, value);
    case AtomicKind::min: return isLess ? value : old;
    case AtomicKind::max: return isLess ? old : value;
    case AtomicKind::inc: return old >= value ? 0 : old + 1;
    case AtomicKind::dec: return old == 0 || old > value ? value : old - 1;
    case AtomicKind::bitAnd: return old & value;
    case AtomicKind::bitOr: return old | value;
    case AtomicKind::bitXor: return old ^ value;
    case AtomicKind::exchange: return value;
    case AtomicKind::cas: return old == value ? operands.replacement : old;
    case AtomicKind::arrive: return mbarrier::afterArrival(old, value);
  }
  return old;
}

template <class Element>
LaneMask updateElements(const Access& access, LaneMask lanes) {
  const Step& step = access.step;
  const Region& region = access.region;
  const Instruction& atomic = step.instruction;
  LaneMask unchanged = 0;
  forEachLane(lanes, [&](int lane) {
    const std::size_t offset = region.offsetInFrame + access.offsets[lane];
    const auto old = region.frame != nullptr
                         ? static_cast<Element>(localMemoryOf(access).read(offset, sizeof(Element), lane))
                         : readAt<Element>(region.data + offset);
    const auto updated = static_cast<Element>(atomicResult(
        atomic, region.kind, {old, step.get(step.source(1), lane), step.get(atomic.operands.back(), lane)}));
    if (region.frame != nullptr) {
      localMemoryOf(access).write(offset, sizeof updated, lane, updated);
    } else {
      std::memcpy(region.data + offset, &updated, sizeof updated);
    }
    step.set(atomic.operands[0], lane, extend(old, atomic));
    unchanged |= LaneMask{updated == old} << lane;
  });
  return unchanged;
}

}  // namespace

void loadLanes(const Access& access, LaneMask lanes) {
  const Instruction& load = access.step.instruction;
  for (int element = 0; element < load.elementCount; ++element) {
    withElementType(load.elementBytes, [&]<class Element>(Element) { loadElement<Element>(access, lanes, element); });
    extendSigns(access.step, load.operands[element], lanes);
  }
}

void loadWords(const Access& access) { loadFromRegion<std::uint32_t>(access, access.lanes, 0); }

LaneMask storeLanes(const Access& access, LaneMask lanes) {
  const Instruction& store = access.step.instruction;
  const std::span values = std::span(store.operands).last(store.elementCount);
  if (access.region.frame != nullptr) {
    for (int element = 0; element < store.elementCount; ++element)
      storeLocalElement(access, lanes, element, values[element]);
    return 0;
  }
  return withElementType(store.elementBytes, [&]<class Element>(Element) {
    LaneMask changed = 0;
    for (int element = 0; element < store.elementCount; ++element) {
      changed |= storeElement<Element>(access, lanes, element, values[element]);
    }
    return lanes & ~changed;
  });
}

[[gnu::noinline]] LaneMask updateLanes(const Access& access, LaneMask lanes) {
  return withElementType(access.bytes, [&]<class Element>(Element) { return updateElements<Element>(access, lanes); });
}

void updateGlobalElement(const Instruction& atomic, std::byte* element, std::uint64_t value) {
  withElementType(atomic.elementBytes, [&]<class Element>(Element) {
    const auto updated =
        static_cast<Element>(atomicResult(atomic, RegionKind::global, {readAt<Element>(element), value}));
    std::memcpy(element, &updated, sizeof updated);
  });
}

void transferAtFixedOffset(const Step& step) {
  const Instruction& instruction = step.instruction;
  const LocalMemory locals(step.frame.locals.data(), step.block.warpSize);
  std::byte* value = step.storage(instruction.operands[0]);
  if (instruction.opcode == Opcode::storeFrame)
    return locals.store(step.offsetInFrame(), instruction.elementBytes, step.writableLanes(), value);
  locals.load(step.offsetInFrame(), instruction.elementBytes, step.writableLanes(), value);
  extendSigns(step, instruction.operands[0], step.lanes);
}

}  // namespace gpulab::sim
