#include "observers/checks/undefined_values.h"

#include <algorithm>

#include "machine/calls.h"
#include "machine/transfers.h"
#include "machine/unset_pattern.h"
#include "observers/checks/warp_masks.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

bool hasReportedFault(const Region& region) { return region.allocation != nullptr && region.allocation->faultReported; }

}  // namespace

UndefinedValueChecker::UndefinedValueChecker(const ObserverSetup& setup, Shared& shared)
    : Observer(setup, shared),
      shared(shared),
      isChecking(wantsOptionalChecks(block.pass)),
      marksStores(block.gpu().settings.checks && !block.pass.plan.isUndone),
      origins(setup.origins),
      originsBySite(shared.originsBySite.of(block)),
      memory(block, isChecking) {
  if (!isChecking || block.gpu().debugLink == nullptr) return;
  block.isUnset = [this](const Region& region, int lane, std::size_t offset) {
    return MemoryShadow::covers(region) && memory.at(region, lane, offset) != defined;
  };
}

void UndefinedValueChecker::Shared::collect(Observations& /*observations*/) {
  for (const auto& [buffer, origin] : storedForHost) buffer->unsetOrigin = std::max(buffer->unsetOrigin, origin);
}

void UndefinedValueChecker::frameEntered(Frame& frame) {
  if (!isChecking) return;
  if (frame.index >= registersByFrame.size()) registersByFrame.resize(frame.index + 1);
  registersByFrame[frame.index].reset();
  memory.startFrame(frame);
}

void UndefinedValueChecker::objectCopied(const ObjectCopy& copy) {
  if (isChecking) copyObjectBytes(copy, memory.localsOf(copy.to), memory.localsOf(copy.from));
}

void UndefinedValueChecker::followUndefinedValues(const Step& step) {
  RegisterShadow& registers = registersOf(step);
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::compute || opcode == Opcode::copy) return registers.propagate(step);

  const bool shuffles = opcode == Opcode::collective && isShuffle(instruction.modeAs<CollectiveKind>());
  const bool hasAddress = opcode == Opcode::load || opcode == Opcode::store || opcode == Opcode::atomic;
  for (std::size_t at = 0; at < instruction.sources().size(); ++at) {
    const bool onlyCopied =
        opcode == Opcode::storeFrame || (opcode == Opcode::store && at > 0) || (shuffles && at == 1);
    const LaneMask lanes = onlyCopied ? 0 : registers.undefinedLanes(step.source(at), step.lanes);
    if (lanes == 0) continue;
    reportUse(step, lanes, registers.originOf(step.source(at)),
              opcode == Opcode::branch ? translatable("it decides this condition")
              : hasAddress && at == 0  ? translatable("it decides this address")
                                       : translatable("it is used here"));
    registers.markDefined(step, step.source(at), lanes);
  }
  // A shuffle's result is marked later, in shuffling(), because its register may also be the source.
  for (const Operand& result : instruction.results().subspan(shuffles ? 1 : 0))
    registers.markDefined(step, result, step.lanes);
}

[[gnu::noinline]] void UndefinedValueChecker::accessed(const Access& access, LaneMask /*unchanged*/) {
  const Region& region = access.region;
  if (!isChecking) return;
  if (region.buffer == nullptr) {
    noteAccess(access, access.lanes);
    if (access.step.instruction.isAsynchronous && region.kind == RegionKind::shared) hideUntilArrival(access);
    return;
  }
  const bool wasSeenByPage =
      region.kind == RegionKind::global && (region.buffer->mayBeWritten() || block.launch().mayOverlap);
  if (wasSeenByPage || memory.isKnownToBeDefined(region)) return;
  forEachPage(access, [&](std::size_t, LaneMask lanes) { noteAccess(access, lanes); });
}

void UndefinedValueChecker::frameAccessed(const Step& step) {
  if (!isChecking) return;
  const Instruction& instruction = step.instruction;
  const LocalMemory states = memory.localsOf(step.frame);
  if (instruction.opcode == Opcode::loadFrame) {
    if (!states.areAllBitsSet(step.offsetInFrame(), instruction.elementBytes, step.lanes))
      noteUndefinedLoad(FrameAccess(step).access, step.lanes);
    return;
  }
  states.setAllBits(step.offsetInFrame(), instruction.elementBytes, step.writableLanes());
  if (registersOf(step).originOf(instruction.operands[0]) != 0)
    noteUndefinedStore(FrameAccess(step).access, step.lanes, 0, instruction.operands[0]);
}

void UndefinedValueChecker::noteAccess(const Access& access, LaneMask lanes) {
  const Opcode opcode = access.step.instruction.opcode;
  if (opcode == Opcode::store) return noteStore(access, lanes);
  if (!MemoryShadow::covers(access.region)) {
    const Allocation* buffer = access.region.allocation;
    if (isChecking && buffer != nullptr && buffer->holdsUnset && !buffer->faultReported)
      noteHostVisibleAccess(access, lanes);
    return;
  }
  if (memory.isDefined(access, lanes)) return;
  if (access.region.kind == RegionKind::constant) return warnOfUnsetConstant(access, lanes);
  if (opcode == Opcode::atomic) return noteUpdate(access, lanes);
  if (!hasReportedFault(access.region)) noteUndefinedLoad(access, lanes);
}

[[gnu::noinline]] void UndefinedValueChecker::noteHostVisibleAccess(const Access& access, LaneMask lanes) {
  const Step& step = access.step;
  const bool isAtomic = step.instruction.opcode == Opcode::atomic;
  LaneMask suspects = 0;
  forEachLane(lanes, [&](int lane) {
    const std::size_t word = access.offsets[lane] - access.offsets[lane] % unsetWordBytes;
    bool isUnset = isAtomic && static_cast<std::uint32_t>(step.get(step.instruction.operands[0], lane)) == unsetWord;
    for (int byte = 0; !isAtomic && byte < access.bytes; byte += unsetWordBytes)
      isUnset |= holdsUnsetWord(access.region.data + word + byte);
    suspects |= isUnset ? laneBit(lane) : 0;
  });
  if (suspects == 0) return;
  if (!isAtomic) return noteUndefinedLoad(access, suspects);
  const auto kind = step.instruction.modeAs<AtomicKind>();
  const bool onlySetsBits = kind == AtomicKind::exchange || kind == AtomicKind::bitAnd ||
                            (kind == AtomicKind::bitOr && block.pass.kernel.clearsBitsAtomically);
  if (onlySetsBits && !step.instruction.resultUsed) return;
  reportUse(step, suspects, originOfUnwritten(access, firstLane(suspects), 0),
            translatable("an atomic updates it here"));
}

// Constant memory starts as zeros, so this is legal.
[[gnu::noinline]] void UndefinedValueChecker::warnOfUnsetConstant(const Access& access, LaneMask lanes) {
  const int lane = firstLane(lanes);
  const auto offset = static_cast<std::int64_t>(access.offsets[lane]);
  if (hasReportedFault(access.region) || memory.at(access.region, lane, offset) == defined) return;
  Finding* finding = findings.report(access.step, FindingKind::uninitialized, lanes, Severity::warning);
  if (finding == nullptr) return;
  finding->message = phrase("a kernel reads the constant {}, which nothing has set",
                            describeElement(access.region, offset, access.bytes));
  finding->locations[0].label = phrase("{} reads it here", threadName(access.step, lane));
  finding->subject = access.region.begin;
  explainUnset(*finding, access.region, offset, access.bytes);
}

void UndefinedValueChecker::textureFetched(const Access& texel, int lane) {
  if (!isChecking || texel.lanes == 0 || hasReportedFault(texel.region) || texel.region.buffer->mayBeWritten() ||
      memory.at(texel.region, lane, texel.offsets[lane]) == defined) {
    return;
  }
  PerLane<std::uint64_t> bits{};
  bits[lane] = ~0U;
  const OriginId origin = originOfByte(texel, lane, 0);
  for (const Operand& channel : texel.step.instruction.results())
    registersOf(texel.step).mark(texel.step, channel, texel.lanes, origin, bits);
}

[[gnu::noinline]] void UndefinedValueChecker::noteUndefinedLoad(const Access& access, LaneMask lanes) {
  const Instruction& load = access.step.instruction;
  for (int element = 0; element < load.elementCount; ++element) {
    OriginId origin = 0;
    PerLane<std::uint64_t> bits{};
    forEachLane(lanes, [&](int lane) {
      for (std::size_t byte = 0; byte < load.elementBytes; ++byte) {
        const std::size_t inAccess = element * load.elementBytes + byte;
        if (memory.at(access.region, lane, access.offsets[lane] + inAccess) == defined) continue;
        if (bits[lane] == 0) origin = std::max(origin, originOfByte(access, lane, inAccess));
        bits[lane] |= 0xffULL << (8 * byte);
      }
    });
    if (origin != 0) registersOf(access.step).mark(access.step, load.operands[element], lanes, origin, bits);
  }
}

void UndefinedValueChecker::noteStore(const Access& access, LaneMask lanes) {
  if (MemoryShadow::covers(access.region)) memory.define(access, lanes);
  if (!isChecking || !registersOf(access.step).isInUse()) return;
  const Instruction& store = access.step.instruction;
  const std::span values = std::span(store.operands).last(store.elementCount);
  for (int element = 0; element < store.elementCount; ++element) {
    if (registersOf(access.step).originOf(values[element]) != 0)
      noteUndefinedStore(access, lanes, element, values[element]);
  }
}

[[gnu::noinline]] void UndefinedValueChecker::noteUndefinedStore(const Access& access, LaneMask lanes, int element,
                                                                 const Operand& value) {
  const Step& step = access.step;
  const RegisterShadow& registers = registersOf(step);
  const OriginId origin = registers.originOf(value);
  const LaneMask faulty = registers.undefinedLanes(value, lanes);
  if (!MemoryShadow::covers(access.region)) return storeUndefinedForHost(access, faulty, element, origin);
  const std::size_t bytes = step.instruction.elementBytes;
  forEachLane(faulty, [&](int lane) {
    const std::uint64_t bits = registers.undefinedBits(value, lane);
    for (std::size_t byte = 0; byte < bytes; ++byte) {
      // A byte with some defined bits counts as defined: it holds a bit field that was set.
      if ((bits >> (8 * byte) & 0xff) == 0xff)
        memory.set(access.region, lane, access.offsets[lane] + element * bytes + byte, origin);
    }
  });
}

// This memory has no shadow. Where it can, it gets the pattern, which is reported if the host uses it. Otherwise
// storing an undefined number counts as a use. Other undefined bytes may be struct padding.
void UndefinedValueChecker::storeUndefinedForHost(const Access& access, LaneMask faulty, int element, OriginId origin) {
  const Step& step = access.step;
  const Region& region = access.region;
  const DataType* type = innermostElement(region.type);
  const bool isComputed = (origin & computedFlag) != 0;
  if (faulty == 0 || (!isComputed && (type == nullptr || type->kind != DataType::Kind::scalar))) return;
  const std::size_t bytes = step.instruction.elementBytes;
  const bool canHoldPattern = region.allocation != nullptr && region.allocation->startsUnset &&
                              bytes >= unsetWordBytes && !block.gpu().settings.comparesBuilds;
  if (!canHoldPattern) return reportUse(step, faulty, origin, translatable("the result is stored here"));
  forEachLane(faulty, [&](int lane) {
    fillWithUnsetPattern({region.data + access.offsets[lane] + element * bytes, bytes}, 0);
  });
  const std::scoped_lock lock(shared.mutex);
  OriginId& kept = shared.storedForHost[region.allocation];
  kept = std::max(kept, origin);
}

bool UndefinedValueChecker::hasSetAllBits(const Access& access, int lane) {
  const std::scoped_lock lock(shared.mutex);
  const std::uint64_t owner = access.region.kind == RegionKind::shared ? block.index : 0;
  std::uint64_t& bits = shared.bitsSet[{access.region.begin + access.offsets[lane], owner}];
  bits |= access.step.get(access.step.source(1), lane);
  return std::popcount(bits) == 8 * access.bytes;
}

[[gnu::noinline]] void UndefinedValueChecker::noteUpdate(const Access& access, LaneMask lanes) {
  const Instruction& atomic = access.step.instruction;
  const auto kind = atomic.modeAs<AtomicKind>();
  // A mask may be made by setting or clearing each of its bits, whatever they were.
  const bool usesOldValue =
      atomic.resultUsed || (kind != AtomicKind::exchange && kind != AtomicKind::bitAnd && kind != AtomicKind::bitOr);
  const bool leavesOtherBits =
      isChecking && !usesOldValue && kind == AtomicKind::bitOr && !block.pass.kernel.clearsBitsAtomically;
  const bool mayReport = isChecking && usesOldValue && !hasReportedFault(access.region);
  forEachLane(lanes, [&](int lane) {
    // Report only if no byte is defined: a compare-and-swap on a word is often used to update just one of its bytes.
    bool isAnyDefined = false;
    for (int byte = 0; byte < access.bytes; ++byte)
      isAnyDefined |= memory.at(access.region, lane, access.offsets[lane] + byte) == defined;
    if (mayReport && !isAnyDefined)
      reportUse(access.step, laneBit(lane), originOfByte(access, lane, 0), translatable("an atomic updates it here"));
    if (!leavesOtherBits || isAnyDefined || hasSetAllBits(access, lane)) return memory.define(access, laneBit(lane));
    const OriginId origin = originOfByte(access, lane, 0) | computedFlag;
    for (int byte = 0; byte < access.bytes; ++byte)
      memory.set(access.region, lane, access.offsets[lane] + byte, origin);
  });
}

// The bytes of an asynchronous copy count as undefined until the thread has waited for them.
[[gnu::noinline]] void UndefinedValueChecker::hideUntilArrival(const Access& store) {
  const int first = firstLane(store.lanes);
  const OriginId underWay = originAt(store.step, first, FindingKind::uninitialized, [&](Finding& finding) {
    finding.message = phrase("shared memory is used before the asynchronous copy to it has been waited for");
    finding.locations[0].label = phrase("{} starts the copy here", threadName(store.step, first));
    finding.help = phrase("commit the copy, wait for its group, and call __syncthreads() if other threads read it");
  });
  isUnderWay.set(underWay);
  stateOnArrival.resize(block.shared.size());
  forEachLane(store.lanes, [&](int lane) {
    const std::span states = memory.editShared(store.region, store.offsets[lane], store.bytes);
    std::ranges::copy(states, &stateOnArrival[store.region.offsetInShared + store.offsets[lane]]);
    std::ranges::fill(states, underWay);
  });
}

void UndefinedValueChecker::copyArrived(const Access& store) {
  if (!isChecking) return;
  forEachLane(store.lanes, [&](int lane) {
    std::copy_n(&stateOnArrival[store.region.offsetInShared + store.offsets[lane]], store.bytes,
                memory.editShared(store.region, store.offsets[lane], store.bytes).begin());
  });
}

void UndefinedValueChecker::printing(const Step& step, int lane, const Region& region, std::size_t offset) {
  const OriginId origin = isChecking ? memory.at(region, lane, offset) : defined;
  if (origin != neverWritten && origin != defined)
    reportUse(step, laneBit(lane), origin, translatable("it is printed here"));
}

// The lanes may be on different paths and in different frames, so each lane's shadow is found through its path.
void UndefinedValueChecker::shuffling(Warp& warp, LaneMask lanes, const PerLane<int>& sources) {
  if (!isChecking) return;
  const auto forEachArrival = [&](auto visit) {
    for (const LanePath& path : warp.paths) {
      const Step step(block, warp, path);
      forEachLane(path.lanes & lanes, [&](int lane) { visit(step, lane); });
    }
  };
  LaneMask wanted = 0;
  if (lanes != firstLanes(block.warpSize)) forEachLane(lanes, [&](int lane) { wanted |= laneBit(sources[lane]); });
  const auto hasShadow = [&](const LanePath& path) { return registersByFrame[path.frame->index].isInUse(); };
  if ((wanted & ~lanes) == 0 && std::ranges::none_of(warp.paths, hasShadow)) return;

  PerLane<std::pair<std::uint64_t, OriginId>> sent{};
  forEachArrival([&](const Step& step, int lane) {
    sent[lane] = {registersOf(step).undefinedBits(step.source(1), lane), registersOf(step).originOf(step.source(1))};
  });
  PerLane<std::uint64_t> bits{};
  forEachArrival([&](const Step& step, int lane) {
    OriginId origin = 0;
    std::tie(bits[lane], origin) = sent[sources[lane]];
    if (!hasLane(lanes, sources[lane])) {
      const auto describe = [&](Finding& finding) {
        describeShuffleFromAbsentLane(finding, step, lane, sources[lane]);
      };
      bits[lane] = ~0U;
      origin = originAt(step, lane, FindingKind::warpMask, describe) | computedFlag;
    }
    const Operand& result = step.instruction.operands[0];
    RegisterShadow& registers = registersOf(step);
    if (bits[lane] != 0 || registers.undefinedBits(result, lane) != 0)
      registers.mark(step, result, laneBit(lane), origin, bits);
  });
}

// The origin of a byte that is not defined.
OriginId UndefinedValueChecker::originOfByte(const Access& access, int lane, std::size_t byte) {
  const OriginId stored = memory.at(access.region, lane, access.offsets[lane] + byte);
  if (stored == neverWritten) return originOfUnwritten(access, lane, byte);
  if (stored >= computedFlag || !isUnderWay[stored]) return stored;
  return originAt(access.step, lane, FindingKind::uninitialized, [&](Finding& finding) {
    const Finding copy = origins.describe(stored);
    finding.locations[0].label = phrase("{} reads it here", threadName(access.step, lane));
    finding.locations.push_back(copy.locations[0]);
    std::tie(finding.message, finding.help) = std::tie(copy.message, copy.help);
  });
}

OriginId UndefinedValueChecker::originOfUnwritten(const Access& access, int lane, std::size_t byte) {
  return originAt(access.step, lane, FindingKind::uninitialized, [&](Finding& finding) {
    const Region& region = access.region;
    const auto offset = static_cast<std::int64_t>(access.offsets[lane] + byte);
    // A struct is copied in several pieces on one line, and the piece that is used later may not be this one. So the
    // message names no member.
    const bool isStruct =
        region.allocation == nullptr && region.type != nullptr && region.type->kind == DataType::Kind::structure;
    const Phrase element =
        isStruct ? phrase("a member of `{}`", region.name) : describeElement(region, offset, access.bytes);
    finding.message = phrase("{} is used before anything has been written to it", element);
    finding.locations[0].label = phrase("{} reads it here", threadName(access.step, lane));
    finding.subject = region.begin;
    explainUnset(finding, region, offset, access.bytes);
  });
}

OriginId UndefinedValueChecker::originAt(const Step& step, int lane, FindingKind kind,
                                         const std::function<void(Finding&)>& describe) {
  OriginId& origin = originsBySite[2 * step.site() + (kind == FindingKind::warpMask ? 1 : 0)];
  if (origin != 0) return origin;
  Finding finding;
  finding.kind = kind;
  identifyThread(finding, step, lane);
  describe(finding);
  return origin = origins.add(std::move(finding), block.pass.number, block.index);
}

void UndefinedValueChecker::reportUse(const Step& step, LaneMask lanes, OriginId origin, std::string_view label) {
  if (!block.pass.plan.isSerial) throw Restart();
  Finding described = origins.describe(origin);
  const SiteId site = described.locations[0].place.site;
  Finding* finding = findings.add(described.kind, Severity::error, site, noSite, block.index, std::popcount(lanes));
  if (finding == nullptr) return;
  described.count = finding->count;
  *finding = std::move(described);
  const Program& program = block.gpu().program;
  if (program.line(site).line != program.line(step.site()).line)
    finding->locations.push_back({{step.site()}, phraseOf(label)});
}

}  // namespace gpulab::sim
