#include "observers/debugger/value_tracer.h"

#include <fmt/ranges.h>

#include <cmath>

#include "machine/interpreter.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t tracedWordBytes = 4;

bool isFloatType(ValueType type) { return type == ValueType::float32 || type == ValueType::float64; }

double floatIn(const std::byte* lanes, ValueType type, int lane) {
  return type == ValueType::float32 ? reinterpret_cast<const float*>(lanes)[lane]
                                    : reinterpret_cast<const double*>(lanes)[lane];
}

// "-inf - -inf = nan", "expf(1000) = inf"
std::string operationText(std::string_view name, const std::vector<double>& operands, double result) {
  const auto shown = [](double value) { return std::isnan(value) ? "nan" : fmt::format("{:g}", value); };
  std::vector<std::string> words(operands.size());
  std::ranges::transform(operands, words.begin(), shown);
  name = name.starts_with("__nv_") ? name.substr(std::string_view("__nv_").size()) : name.substr(0, name.find('.'));
  const std::map<std::string_view, std::string_view> symbols = {
      {"add", " + "}, {"sub", " - "}, {"mul", " * "}, {"div", " / "}};
  std::string text = fmt::format("{}({})", name, fmt::join(words, ", "));
  if (symbols.contains(name)) text = fmt::format("{}", fmt::join(words, symbols.at(name)));
  if (name == "fma" && words.size() == 3) text = fmt::format("{} * {} + {}", words[0], words[1], words[2]);
  return text + " = " + shown(result);
}

}  // namespace

ValueSources& ValueTracer::ofRegister(const Step& step, const Operand& operand, int lane) {
  if (operand.constant) return ofConstant = {};
  return byFrame[step.frame.index].registers[operand.index / sizeof(LaneStorage) * block.warpSize + lane];
}

ValueSources& ValueTracer::ofLocal(const Frame& frame, std::size_t offset, int lane) {
  return byFrame[frame.index].locals[offset / tracedWordBytes * block.warpSize + lane];
}

[[gnu::noinline]] void ValueTracer::startFrame(Frame& frame) {
  frame.isObserved = frame.isAlwaysObserved = true;
  byFrame.resize(std::max<std::size_t>(byFrame.size(), frame.index + 1));
  byFrame[frame.index].registers.assign(frame.function->registerBytes / sizeof(LaneStorage) * block.warpSize, {});
  byFrame[frame.index].locals.assign(frame.locals.size() / tracedWordBytes, {});
}

// The instruction has not run yet, so this runs it into a spare register.
void ValueTracer::findNonFinite(const Step& step, const Operation& operation, PerLane<ValueSources>& results) {
  std::array<LaneStorage, 4> spare{};
  std::vector<std::byte*> operands{spare[0].bytes};
  for (const Operand& source : step.instruction.sources()) operands.push_back(step.storage(source));
  computeLanes(step, operands, step.lanes);
  forEachLane(step.lanes, [&](int lane) {
    const double result = floatIn(operands[0], operation.results[0], lane);
    std::uint32_t& cause = results[lane].nonFinite = 0;
    if (std::isfinite(result)) return;
    std::vector<double> values;
    bool isPassedOn = false;
    for (std::size_t at = 0; at < operation.sources.size(); ++at) {
      if (!isFloatType(operation.sources[at])) continue;
      const double value = values.emplace_back(floatIn(operands[at + 1], operation.sources[at], lane));
      if (std::isfinite(value) || (isPassedOn && cause != 0)) continue;
      isPassedOn |= std::isnan(value) == std::isnan(result);
      if (!isPassedOn || std::isnan(value) == std::isnan(result))
        cause = ofRegister(step, step.source(at), lane).nonFinite;
    }
    if (isPassedOn || values.empty()) return;
    history->nonFinites.push_back({history->threadOf(step, lane), operationText(step.instruction.name, values, result),
                                   std::isnan(result), cause});
    cause = history->nonFinites.size() - 1;
  });
}

[[gnu::noinline]] void ValueTracer::followInstruction(const Step& step) {
  ++history->steps;
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.opcode;
  const bool isShuffling = opcode == Opcode::collective && isShuffle(instruction.modeAs<CollectiveKind>());
  if (instruction.resultCount == 0 || opcode == Opcode::load || opcode == Opcode::loadFrame ||
      opcode == Opcode::atomic || isShuffling)
    return;
  const bool selects = instruction.name.starts_with("selp");
  PerLane<ValueSources> results{};
  forEachLane(step.lanes, [&](int lane) {
    if (selects) {
      results[lane] = ofRegister(step, step.source(step.get(step.source(2), lane) != 0 ? 0 : 1), lane);
      return;
    }
    for (const Operand& source : instruction.sources()) results[lane].add(ofRegister(step, source, lane));
  });
  if (opcode == Opcode::compute && instruction.resultCount == 1 && !selects && !instruction.name.starts_with("mov")) {
    const auto [known, isNew] = operations.try_emplace(&instruction);
    if (isNew)
      known->second = instruction.name.starts_with("__") ? findLibraryFunction(instruction.name)
                                                         : findInstruction(instruction.name);
    if (known->second && isFloatType(known->second->results[0])) findNonFinite(step, *known->second, results);
  }
  for (const Operand& result : instruction.results())
    forEachLane(step.lanes, [&](int lane) { ofRegister(step, result, lane) = results[lane]; });
}

void ValueTracer::followLoad(const Access& access, int lane, int element) {
  const Step& step = access.step;
  const Region& region = access.region;
  const std::uint8_t bytes = step.instruction.elementBytes;
  const std::size_t offset = access.offsets[lane] + std::size_t{bytes} * element;
  const Operand& result = step.instruction.operands[element];
  ValueSources sources;
  if (region.frame != nullptr) {
    for (std::size_t at = 0; at < bytes; at += tracedWordBytes)
      sources.add(ofLocal(*region.frame, region.offsetInFrame + offset + at, lane));
  } else if (region.kind != RegionKind::parameter && !region.name.starts_with("warpSize")) {
    const auto* write = ValueHistory::writeAt(region.kind == RegionKind::shared ? sharedWrites : history->globalWrites,
                                              region.begin + offset);
    sources = {{static_cast<std::uint32_t>(history->loads.size())}, write != nullptr ? write->sources.nonFinite : 0};
    history->loads.push_back({step.site(), history->idOf(region), offset, step.get(result, lane), bytes,
                              write != nullptr ? write->writer : ValueHistory::Thread()});
  }
  ofRegister(step, result, lane) = sources;
}

void ValueTracer::followStore(const Access& access, int lane, int element) {
  const Step& step = access.step;
  const Instruction& instruction = step.instruction;
  const Region& region = access.region;
  const std::size_t offset = access.offsets[lane] + std::size_t{instruction.elementBytes} * element;
  const bool isFollowing = follows();
  const ValueSources sources =
      isFollowing ? ofRegister(step, std::span(instruction.operands).last(instruction.elementCount)[element], lane)
                  : ValueSources();
  if (region.frame != nullptr) {
    for (std::size_t at = 0; at < instruction.elementBytes; at += tracedWordBytes)
      ofLocal(*region.frame, region.offsetInFrame + offset + at, lane) = sources;
    return;
  }
  ValueHistory::Write& write =
      (region.kind == RegionKind::shared ? sharedWrites : history->globalWrites)[region.begin + offset];
  const ValueHistory::Write earlier = std::exchange(
      write, {history->threadOf(step, lane), sources, history->nextOrder(), 0, instruction.elementBytes, isFollowing});
  if (instruction.opcode != Opcode::atomic) return;
  write.sources.add(earlier.sources);
  write.atomicUpdates = earlier.atomicUpdates + 1;
  if (isFollowing) ofRegister(step, instruction.operands[0], lane) = earlier.sources;
}

[[gnu::noinline]] void ValueTracer::followAccess(const Access& access) {
  const Instruction& instruction = access.step.instruction;
  const bool loads = instruction.opcode == Opcode::load || instruction.opcode == Opcode::loadFrame;
  if (!follows() && (loads || access.region.kind != RegionKind::global)) return;
  forEachLane(access.lanes, [&](int lane) {
    for (int element = 0; element < instruction.elementCount; ++element)
      loads ? followLoad(access, lane, element) : followStore(access, lane, element);
  });
}

[[gnu::noinline]] void ValueTracer::followCopy(const ObjectCopy& copy) {
  const LocalObject& to = copy.to.function->objects[copy.toObject];
  const LocalObject& from = copy.from.function->objects[copy.fromObject];
  forEachLane(copy.lanes, [&](int lane) {
    for (std::size_t at = 0; at < std::min(to.bytes, from.bytes); at += tracedWordBytes)
      ofLocal(copy.to, to.offset + at, lane) = ofLocal(copy.from, from.offset + at, lane);
  });
}

[[gnu::noinline]] void ValueTracer::followShuffle(Warp& warp, LaneMask lanes, const PerLane<int>& sources) {
  PerLane<ValueSources> sent{};
  for (const bool receives : {false, true}) {
    for (const LanePath& path : warp.paths) {
      const Step step(block, warp, path);
      forEachLane(path.lanes & lanes, [&](int lane) {
        if (receives) {
          ofRegister(step, step.instruction.operands[0], lane) = sent[sources[lane]];
        } else {
          sent[lane] = ofRegister(step, step.source(1), lane);
        }
      });
    }
  }
}

}  // namespace gpulab::sim
