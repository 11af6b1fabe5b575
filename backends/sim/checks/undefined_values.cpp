#include "checks/undefined_values.h"

#include <algorithm>

#include "base/language/language.h"
#include "checks/describe.h"
#include "machine/interpreter.h"

namespace gpulab::sim {
namespace {

std::byte* shadowOf(const Frame& frame, const Operand& operand) {
  return const_cast<std::byte*>(frame.undefined.bits[operand.index / sizeof(LaneStorage)].bytes);
}

std::uint64_t undefinedBits(const Frame& frame, const Operand& operand, int lane) {
  if (originOf(frame, operand) == 0) return 0;
  const std::byte* shadow = shadowOf(frame, operand);
  return operand.wide ? reinterpret_cast<const std::uint64_t*>(shadow)[lane]
                      : reinterpret_cast<const std::uint32_t*>(shadow)[lane];
}

LaneMask undefinedLanes(const Frame& frame, const Operand& operand, LaneMask lanes) {
  LaneMask found = 0;
  if (originOf(frame, operand) == 0) return found;
  forEachLane(lanes, [&](int lane) { found |= LaneMask{undefinedBits(frame, operand, lane) != 0} << lane; });
  return found;
}

// Sets which bits are undefined in some lanes of a register.
template <class BitsOfLane>
void mark(const Step& step, const Operand& result, LaneMask lanes, OriginId origin, BitsOfLane bitsOfLane) {
  Frame& frame = step.frame;
  UndefinedBits& undefined = frame.undefined;
  if (!std::exchange(undefined.inUse, true)) {
    undefined.bits.resize(frame.registers.size());
    undefined.origins.assign(frame.registers.size(), 0);
  }
  OriginId& kept = undefined.origins[result.index / sizeof(LaneStorage)];
  std::byte* shadow = shadowOf(frame, result);
  const std::size_t width = result.wide ? 8 : 4;
  if (kept == 0) std::memset(shadow, 0, width * step.block.warpSize);
  std::uint64_t any = 0;
  forEachLane(lanes, [&](int lane) {
    const std::uint64_t bits = result.wide ? bitsOfLane(lane) : static_cast<std::uint32_t>(bitsOfLane(lane));
    std::memcpy(shadow + lane * width, &bits, width);
    any |= bits;
  });
  if (any != 0) {
    kept = origin;
  } else if (undefinedLanes(frame, result, frame.lanes) == 0) {
    kept = 0;
  }
}

void markDefined(const Step& step, const Operand& result, LaneMask lanes) {
  if (originOf(step.frame, result) != 0) mark(step, result, lanes, 0, [](int) { return std::uint64_t{0}; });
}

void checkUse(const Step& step, const Operand& source, std::string_view label) {
  const LaneMask lanes = undefinedLanes(step.frame, source, step.lanes);
  if (lanes == 0) return;
  reportUse(step, lanes, originOf(step.frame, source), label);
  markDefined(step, source, lanes);
}

// An operation that only moves bits moves their shadows in the same way.
PerLane<std::uint64_t> moveShadows(const Step& step) {
  const Instruction& instruction = step.instruction;
  static constexpr std::array<LaneStorage, 4> zeros{};
  std::array<LaneStorage, 4> moved{};
  std::vector<std::byte*> operands{moved[0].bytes};
  for (const Operand& source : instruction.sources()) {
    const bool isData = (instruction.movedSources >> (operands.size() - 1) & 1) != 0;
    operands.push_back(!isData                             ? step.storage(source)
                       : originOf(step.frame, source) != 0 ? shadowOf(step.frame, source)
                                                           : const_cast<std::byte*>(zeros[0].bytes));
  }
  computeLanes(step, operands, step.lanes);
  PerLane<std::uint64_t> bits{};
  const std::size_t width = instruction.operands[0].wide ? 8 : 4;
  forEachLane(step.lanes, [&](int lane) { std::memcpy(&bits[lane], operands[0] + lane * width, width); });
  return bits;
}

// A defined 0 settles a bit of an `and`, and a defined 1 settles a bit of an `or`.
std::uint64_t maskShadows(const Step& step, int lane) {
  const std::uint64_t invert = step.instruction.flow == BitFlow::Or ? ~0ULL : 0;
  const std::uint64_t left = undefinedBits(step.frame, step.source(0), lane);
  const std::uint64_t right = undefinedBits(step.frame, step.source(1), lane);
  return (left & right) | (left & (step.get(step.source(1), lane) ^ invert)) |
         (right & (step.get(step.source(0), lane) ^ invert));
}

// A matrix instruction keeps rows and columns apart, and padded tiles rely on that, so it runs on the shadows. An
// undefined float is a NaN there, and spoils the sums that it enters. An undefined integer does so only together with
// another, since a zero in the other factor would make it harmless.
void propagateThroughMatrix(const Step& step, OriginId origin) {
  const Instruction& instruction = step.instruction;
  std::vector<std::array<LaneStorage, 4>> shadows(instruction.operands.size());
  std::vector<std::byte*> operands;
  for (const Operand& operand : instruction.operands) {
    const bool hasShadow = operands.size() >= instruction.resultCount && originOf(step.frame, operand) != 0;
    operands.push_back(hasShadow ? shadowOf(step.frame, operand) : shadows[operands.size()][0].bytes);
  }
  computeLanes(step, operands, step.lanes);
  const bool multiplies = instruction.unit == Unit::Tensor;
  for (std::size_t at = 0; at < instruction.resultCount; ++at) {
    const std::size_t width = instruction.operands[at].wide ? 8 : 4;
    mark(step, instruction.operands[at], step.lanes, multiplies ? origin | computedFlag : origin, [&](int lane) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, operands[at] + lane * width, width);
      const bool isOneHalfOfAPair = bits == 0x7fff || bits == 0x7fff0000;
      return !multiplies || bits == 0 ? bits : isOneHalfOfAPair ? bits | bits << 1 : ~std::uint64_t{0};
    });
  }
}

void propagate(const Step& step) {
  const Instruction& instruction = step.instruction;
  const bool isCopy = instruction.opcode == Opcode::Copy;
  OriginId origin = 0;
  LaneMask mixed = 0;
  for (std::size_t at = 0; at < instruction.sources().size(); ++at) {
    const LaneMask lanes = undefinedLanes(step.frame, step.source(at), step.lanes);
    if (lanes == 0) continue;
    origin = std::max(origin, originOf(step.frame, step.source(at)));
    const bool isControl = instruction.flow == BitFlow::Move && (instruction.movedSources >> at & 1) == 0;
    if (!isCopy && (instruction.flow == BitFlow::Mix || isControl)) mixed |= lanes;
  }
  if (origin != 0 && instruction.acrossLanes) return propagateThroughMatrix(step, origin);
  if (origin == 0) {
    for (const Operand& result : instruction.results()) markDefined(step, result, step.lanes);
    return;
  }
  PerLane<std::uint64_t> bits = instruction.flow == BitFlow::Move ? moveShadows(step) : PerLane<std::uint64_t>{};
  forEachLane(step.lanes, [&](int lane) {
    if (isCopy) bits[lane] = undefinedBits(step.frame, step.source(0), lane);
    if (instruction.flow == BitFlow::And || instruction.flow == BitFlow::Or) bits[lane] = maskShadows(step, lane);
    if (hasLane(mixed, lane)) bits[lane] = ~0ULL;
  });
  for (const Operand& result : instruction.results()) {
    mark(step, result, step.lanes, mixed != 0 ? origin | computedFlag : origin, [&](int lane) { return bits[lane]; });
  }
}

std::string helpFor(const Region& region) {
  if (region.kind == RegionKind::Local)
    return tr("give the variable a value where it is declared, such as `float sum = 0;`");
  if (region.kind == RegionKind::Shared)
    return tr("shared memory starts with whatever was there before: write it, call __syncthreads(), and then read it");
  return tr("cudaMalloc does not clear memory: set it first with cudaMemset or cudaMemcpy, or write it in a kernel");
}

// The origin of a byte that is not defined.
OriginId originOfByte(const Access& access, int lane, std::size_t byte) {
  const std::uint8_t state = access.region.state[access.positionOf(lane) + byte];
  if (state != neverWritten) return state;
  return originAt(access.step, lane, FindingKind::Uninitialized, [&](Finding& finding) {
    const Region& region = access.region;
    const auto offset = static_cast<std::int64_t>(access.offsets[lane] + byte);
    // A struct is copied in pieces on one line, and the piece that is used later may be another than this one.
    const bool isStruct =
        region.allocation == nullptr && region.type != nullptr && region.type->kind == DataType::Kind::Struct;
    const std::string element =
        isStruct ? tr("a member of `{}`", region.name) : describeElement(region, offset, access.bytes);
    finding.message = tr("{} is used before anything has been written to it", element);
    finding.locations[0].label = tr("{} reads it here", access.step.threadName(lane));
    finding.help = helpFor(region);
    if (region.kind != RegionKind::Local) finding.notes = {describeRegion(region, access.bytes)};
  });
}

bool isExcused(const Access& access) {
  return !access.step.block.pass.checking || (access.region.allocation != nullptr && access.region.allocation->excused);
}

}  // namespace

void followUndefinedValues(const Step& step) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::Compute || opcode == Opcode::Copy) return propagate(step);

  const bool shuffles = opcode == Opcode::Collective && isShuffle(instruction.modeAs<CollectiveKind>());
  const bool hasAddress = opcode == Opcode::Load || opcode == Opcode::Store || opcode == Opcode::Atomic;
  for (std::size_t at = 0; at < instruction.sources().size(); ++at) {
    const bool onlyCopied =
        opcode == Opcode::StoreFrame || (opcode == Opcode::Store && at > 0) || (shuffles && at == 1);
    if (onlyCopied) continue;
    checkUse(step, step.source(at),
             opcode == Opcode::Branch ? translatable("it decides this condition")
             : hasAddress && at == 0  ? translatable("it decides this address")
                                      : translatable("it is used here"));
  }
  // A shuffle's result may be the register that it has yet to read.
  for (const Operand& result : instruction.results().subspan(shuffles ? 1 : 0)) markDefined(step, result, step.lanes);
}

void noteUndefinedLoad(const Access& access, LaneMask lanes, int element) {
  if (isExcused(access)) return;
  const std::size_t bytes = access.step.instruction.elementBytes;
  OriginId origin = 0;
  PerLane<std::uint64_t> bits{};
  forEachLane(lanes, [&](int lane) {
    for (std::size_t byte = 0; byte < bytes; ++byte) {
      if (access.region.state[access.positionOf(lane) + element * bytes + byte] == defined) continue;
      if (bits[lane] == 0) origin = std::max(origin, originOfByte(access, lane, element * bytes + byte));
      bits[lane] |= 0xffULL << (8 * byte);
    }
  });
  mark(access.step, access.step.instruction.operands[element], lanes, origin, [&](int lane) { return bits[lane]; });
}

void noteUndefinedStore(const Access& access, LaneMask lanes, int element, const Operand& value) {
  const Step& step = access.step;
  const Region& region = access.region;
  const OriginId origin = originOf(step.frame, value);
  const std::size_t bytes = step.instruction.elementBytes;
  // The host can read managed memory unobserved, so a number that is stored there has reached it.
  const DataType* type = innermostElement(region.type);
  const bool isNumber = (origin & computedFlag) != 0 || (type != nullptr && type->kind == DataType::Kind::Scalar);
  if (region.kind == RegionKind::Global && region.state == nullptr && isNumber) {
    if (const LaneMask faulty = undefinedLanes(step.frame, value, lanes))
      reportUse(step, faulty, origin, translatable("the result is stored here"));
    return;
  }
  if (region.state == nullptr) return;
  forEachLane(lanes, [&](int lane) {
    const std::uint64_t bits = undefinedBits(step.frame, value, lane);
    for (std::size_t byte = 0; byte < bytes; ++byte) {
      // A byte with some defined bits holds a bit field that was set.
      if ((bits >> (8 * byte) & 0xff) == 0xff) region.state[access.positionOf(lane) + element * bytes + byte] = origin;
    }
  });
}

void noteUndefinedUpdate(const Access& access, int lane) {
  const Instruction& instruction = access.step.instruction;
  if (isExcused(access) || (instruction.modeAs<AtomicKind>() == AtomicKind::Exchange && !instruction.resultUsed))
    return;
  // A compare-and-swap on a word may be meant for only the bytes of it that are defined.
  const std::uint8_t* state = access.region.state + access.positionOf(lane);
  if (std::count(state, state + access.bytes, defined) != 0) return;
  reportUse(access.step, laneBit(lane), originOfByte(access, lane, 0), translatable("an atomic updates it here"));
}

UndefinedWord undefinedWordOf(const Frame& frame, const Operand& operand, int lane) {
  return {static_cast<std::uint32_t>(undefinedBits(frame, operand, lane)), originOf(frame, operand)};
}

void setUndefinedWord(const Step& step, const Operand& result, int lane, UndefinedWord word) {
  if (word.bits == 0 && undefinedBits(step.frame, result, lane) == 0) return;
  mark(step, result, laneBit(lane), word.origin, [&](int) { return std::uint64_t{word.bits}; });
}

OriginId originAt(const Step& step, int lane, FindingKind kind, const std::function<void(Finding&)>& describe) {
  OriginId& origin = step.block.worker.originsBySite[2 * step.site() + (kind == FindingKind::WarpMask ? 1 : 0)];
  if (origin != 0) return origin;
  Finding finding;
  finding.kind = kind;
  step.identifyThread(finding, lane);
  describe(finding);
  return origin = step.block.device().origins.add(std::move(finding), step.block.pass.number, step.block.index);
}

void reportUse(const Step& step, LaneMask lanes, OriginId origin, std::string_view label) {
  Block& block = step.block;
  if (!block.pass.plan.careful) throw Restart();
  Finding described = block.device().origins.describe(origin);
  const SiteId site = described.locations[0].place.site;
  Finding* finding =
      block.worker.findings.add(described.kind, Severity::Error, site, noSite, block.index, std::popcount(lanes));
  if (finding == nullptr) return;
  described.count = finding->count;
  *finding = std::move(described);
  const Program& program = block.device().program;
  if (program.line(site).line != program.line(step.site()).line)
    finding->locations.push_back({{step.site()}, translated(label)});
}

}  // namespace gpulab::sim
