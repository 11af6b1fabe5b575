#include "observers/trace/tracer.h"

#include <cmath>
#include <numbers>

#include "observers/warp_access.h"

namespace gpulab::sim {
namespace {

// The instructions that are recorded of a launch, which bounds the memory and the time of a replay.
constexpr std::uint64_t mostRecordedWork = 1'500'000;

// Each warp has local memory of its own, in which the same word of all its lanes makes one line.
constexpr std::uint64_t localBuffers = 1ULL << 31;

bool wantsTrace(const Pass& pass) { return pass.plan.isCounting && pass.gpu.settings.times; }

// Whether the number is one of `chosen` among `count` numbers: one from each of so many equal ranges. The place in the
// range varies, or the sample could be all from one column of the grid.
bool isAmongEvenlySpread(std::uint64_t number, std::uint64_t count, std::uint64_t chosen) {
  if (count <= chosen) return true;
  const std::uint64_t range = number * chosen / count;
  const auto firstOf = [&](std::uint64_t some) { return (some * count + chosen - 1) / chosen; };
  const double place = std::fmod(static_cast<double>(range) * std::numbers::phi, 1);
  return number - firstOf(range) ==
         static_cast<std::uint64_t>(place * static_cast<double>(firstOf(range + 1) - firstOf(range)));
}

int sectorOf(std::uint64_t offset) { return static_cast<int>(offset / report::sectorBytes % sectorsInLine); }

struct LineUses {
  std::array<LineUse, std::size_t{4} * maxLanes> uses;
  std::size_t count = 0;

  LineUse& add(LineId line, int sector, int bytes) {
    auto* known =
        std::find_if(uses.begin(), uses.begin() + count, [&](const LineUse& use) { return use.line == line; });
    if (known == uses.begin() + count) uses[count++] = {line, 0, 0, 0};
    known->sectors |= 1 << sector;
    known->bytes = std::min(known->bytes + bytes, cacheLineBytes);
    return *known;
  }
};

// The most lanes that have the same address, among those that `isCounted` selects by their offset.
template <class IsCounted>
int mostLanesAtOneAddress(const Access& access, IsCounted isCounted) {
  PerLane<std::uint64_t> offsets;
  int count = 0, most = 0;
  forEachLane(access.lanes, [&](int lane) {
    if (isCounted(access.offsets[lane])) offsets[count++] = access.offsets[lane];
  });
  std::sort(offsets.begin(), offsets.begin() + count);
  for (int first = 0, at = 0; at < count; ++at) {
    if (offsets[at] != offsets[first]) first = at;
    most = std::max(most, at - first + 1);
  }
  return most;
}

void findGlobalLines(const Access& access, LineUses& lines) {
  const Instruction& instruction = access.step.instruction;
  const DistinctUnits<1> offsets(access, access.lanes);
  for (const std::uint64_t offset : std::span(offsets.units).first(offsets.count)) {
    const LineId line = lineIdOf(access.region.allocation->id, offset);
    if (lines.count == 0 || lines.uses[lines.count - 1].line != line) lines.uses[lines.count++] = {line, 0, 0, 0};
    lines.uses[lines.count - 1].sectors |= 1 << sectorOf(offset);
    lines.uses[lines.count - 1].bytes += access.bytes;
  }
  if (instruction.opcode != Opcode::atomic) return;
  const bool areApart = instruction.combinesLanes || offsets.count == std::popcount(access.lanes);
  for (LineUse& use : std::span(lines.uses).first(lines.count)) {
    forEachLane(use.sectors, [&](int sector) {
      use.passes += areApart ? 1 : mostLanesAtOneAddress(access, [&](std::uint64_t offset) {
        return lineIdOf(access.region.allocation->id, offset) == use.line && sectorOf(offset) == sector;
      });
    });
  }
}

void findLocalLines(const Access& access, LineUses& lines) {
  const Step& step = access.step;
  const std::uint64_t buffer =
      localBuffers | (step.block.index * step.block.warps.size() + step.warp.index) % localBuffers;
  const std::size_t start = access.region.offsetInFrame;
  for (int word = 0; word < (access.bytes + 3) / 4; ++word) {
    forEachLane(access.lanes, [&](int lane) {
      const std::uint64_t line = (start + access.offsets[lane]) / 4 + word;
      lines.add(lineIdOf(buffer, line * cacheLineBytes), lane % laneGroup / 8, 4);
    });
  }
}

// Unlike loads, atomics on the same word of shared memory take turns.
int sharedAtomicPasses(const Access& access) {
  const Instruction& instruction = access.step.instruction;
  const int wavefronts = countWavefronts(access, access.bytes).needed;
  if (instruction.combinesLanes || instruction.countsLanes) return wavefronts;
  return wavefronts + mostLanesAtOneAddress(access, [](std::uint64_t) { return true; }) - 1;
}

std::uint64_t mostWorkOf(const BlockTrace& block) {
  return block.warps.empty() ? 0 : std::ranges::max_element(block.warps, {}, &WarpTrace::work)->work;
}

// In a tie the lower block wins, so the result does not depend on the host threads.
bool isLonger(const BlockTrace& one, const BlockTrace& other) {
  return std::pair(mostWorkOf(one), other.index) > std::pair(mostWorkOf(other), one.index);
}

}  // namespace

Tracer::Tracer(const ObserverSetup& setup, Shared& shared)
    : Observer(setup, shared), isActive(wantsTrace(block.pass)), launchTrace(shared.traces.of(block)) {
  if (!isActive) return;
  sampleSize = Placement(block.gpu().profile, block.launch()).sampleSize;
  mostWorkOfAWarp = mostRecordedWork / sampleSize / block.warps.size();
  launchTrace.sectorsByStream.resize(accessStreamOf(block.gpu().program.siteCount(), false));
  launchTrace.atomics.resize(atomicGroups);
}

void Tracer::startBlock() {
  trace.index = block.index;
  trace.warps.resize(block.warps.size());
  for (WarpTrace& warp : trace.warps) {
    warp.runs.clear();
    warp.accesses.clear();
    warp.lines.clear();
    warp.work = warp.recordedWork = 0;
  }
  cursors.assign(block.warps.size(), {});
  recentSamples = {};
}

void Tracer::finishBlock() {
  trace.spinCycles =
      std::ranges::max_element(block.warps, {}, [](const Warp& warp) { return warp.clock.spun; })->clock.spun;
  ++launchTrace.blocks;
  for (const WarpTrace& warp : trace.warps) launchTrace.work += warp.work;
  if (isLonger(trace, launchTrace.longest)) launchTrace.longest = trace;
  if (isAmongEvenlySpread(block.pass.ordinalOf(block.index), block.pass.blockCount, sampleSize)) {
    launchTrace.sample.push_back(std::move(trace));
    trace = {};
  }
}

void Tracer::enterRegion(const Step& step) {
  const CodeRegion& region = *step.instruction.region;
  Cursor& cursor = cursors[step.warp.index];
  WarpTrace& warp = trace.warps[step.warp.index];
  cursor.region = &region;
  cursor.isRecording = warp.work < mostWorkOfAWarp;
  warp.work += region.schedules.back().ops.size() + 1;
  if (!cursor.isRecording) return;
  warp.recordedWork = warp.work;
  if (warp.runs.empty() || warp.runs.back().region != &region) warp.runs.push_back({&region, 0});
  ++warp.runs.back().count;
  warp.accesses.resize(warp.accesses.size() + region.accessCount);
}

[[gnu::noinline]] void Tracer::record(const Access& access) {
  const Instruction& instruction = access.step.instruction;
  const RegionKind kind = access.region.kind;
  LineUses lines;
  if (kind == RegionKind::global) {
    findGlobalLines(access, lines);
    noteGlobalAccess(access, std::span(lines.uses).first(lines.count));
  }
  if (!cursors[access.step.warp.index].isRecording) return;
  if (kind == RegionKind::local) findLocalLines(access, lines);

  WarpTrace& warp = trace.warps[access.step.warp.index];
  AccessRecord& entry = warp.accesses[warp.accesses.size() - instruction.region->accessCount + instruction.access];
  entry = {kind, 1, 0, static_cast<std::uint8_t>(std::min<std::size_t>(lines.count, UINT8_MAX)),
           static_cast<std::uint32_t>(warp.lines.size())};
  warp.lines.insert(warp.lines.end(), lines.uses.begin(), lines.uses.begin() + entry.lineCount);
  if (kind == RegionKind::constant || kind == RegionKind::parameter) {
    entry.wavefronts = DistinctUnits<1>(access, access.lanes).count;
  } else if (kind == RegionKind::local) {
    entry.wavefronts = (access.bytes + 3) / 4;
  } else if (kind == RegionKind::shared && instruction.opcode == Opcode::atomic) {
    entry.wavefronts = sharedAtomicPasses(access);
  } else if ((lines.count != 1 || access.bytes > 4) && instruction.mergedBytes != 0) {
    entry.wavefronts = countWavefronts(access, instruction.mergedBytes.value_or(access.bytes)).needed;
  }
  const int unrolledBytes = instruction.bytesIfUnrolled.value_or(0);
  entry.wavefrontsIfUnrolled = unrolledBytes != 0 ? countWavefronts(access, unrolledBytes).needed : entry.wavefronts;
}

void Tracer::noteGlobalAccess(const Access& access, std::span<const LineUse> lines) {
  const Opcode opcode = access.step.instruction.opcode;
  const AccessStream stream = accessStreamOf(access.step.instruction.site, opcode != Opcode::load);
  const std::uint32_t progress = cursors[access.step.warp.index].globalAccesses++;
  const Allocation* buffer = access.region.allocation;
  if (std::exchange(lastBuffer, buffer) != buffer) launchTrace.bufferBytes.try_emplace(buffer->id, buffer->bytes);
  for (const LineUse& use : lines) {
    launchTrace.sectorsByStream[stream] += std::popcount(use.sectors);
    if (opcode == Opcode::atomic) {
      constexpr int groupsBetweenBuffers = 32;
      AtomicLoad& load = launchTrace.atomics[(use.line + groupsBetweenBuffers * buffer->id) % atomicGroups];
      load.passes += use.passes;
      if (access.step.instruction.modeAs<AtomicKind>() == AtomicKind::addFloat)
        load.floatPasses += use.passes / std::popcount(use.sectors);
    }
    if (buffer->kind >= MemoryKind::pinned) {
      (opcode == Opcode::load ? launchTrace.hostSectorsRead : launchTrace.hostSectorsWritten) +=
          std::popcount(use.sectors);
    }
    if (!isSampledLine(use.line)) continue;
    const std::uint64_t hash = scramble(scramble(use.line) + stream * 16 + use.sectors);
    // A store to part of a sector is always logged, because the parts may add up to the whole.
    const bool isPartialStore = opcode == Opcode::store && use.bytes < std::popcount(use.sectors) * report::sectorBytes;
    if (std::exchange(recentSamples[hash % recentSamples.size()], hash) == hash && !isPartialStore) continue;
    launchTrace.sampledLines.push_back(
        {use, block.index, progress, stream, opcode != Opcode::store, opcode != Opcode::load});
  }
}

void Tracer::Shared::collect(Observations& observations) {
  if (!wantsTrace(pass)) return;
  LaunchTrace& all = observations.trace;
  traces.forEach([&](LaunchTrace& some) {
    std::ranges::move(some.sample, std::back_inserter(all.sample));
    if (isLonger(some.longest, all.longest)) all.longest = std::move(some.longest);
    all.blocks += some.blocks;
    all.work += some.work;
    all.hostSectorsRead += some.hostSectorsRead;
    all.hostSectorsWritten += some.hostSectorsWritten;
    all.sampledLines.insert(all.sampledLines.end(), some.sampledLines.begin(), some.sampledLines.end());
    all.bufferBytes.merge(some.bufferBytes);
    all.sectorsByStream.resize(std::max(all.sectorsByStream.size(), some.sectorsByStream.size()));
    for (std::size_t at = 0; at < some.sectorsByStream.size(); ++at)
      all.sectorsByStream[at] += some.sectorsByStream[at];
    all.atomics.resize(atomicGroups);
    for (std::size_t at = 0; at < some.atomics.size(); ++at) {
      all.atomics[at].passes += some.atomics[at].passes;
      all.atomics[at].floatPasses += some.atomics[at].floatPasses;
    }
  });
  std::ranges::sort(all.sample, {}, &BlockTrace::index);
}

}  // namespace gpulab::sim
