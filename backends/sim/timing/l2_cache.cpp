#include "timing/l2_cache.h"

#include <cmath>

#include "schema/counters.h"

namespace gpulab::sim {
namespace {

double capacityOf(const GpuTiming& timing) { return (timing.l2HoldsAllBytes + timing.l2HoldsNoneBytes) / 2; }

// Lines fall into sets at random, so the number in a set varies by its square root, and some sets overflow before the
// cache is full. This many ways make the hits fade over the same range of sizes as was measured.
double waysOf(const GpuTiming& timing) {
  constexpr double deviationsToLastTenth = 1.28;
  return std::pow(deviationsToLastTenth * capacityOf(timing) / (capacityOf(timing) - timing.l2HoldsAllBytes), 2);
}

}  // namespace

void DramTraffic::add(const DramTraffic& other, double factor) {
  missedSectors += factor * other.missedSectors;
  readCycles += factor * other.readCycles;
  writeCycles += factor * other.writeCycles;
  bytes += factor * other.bytes;
}

L2Cache::L2Cache(const GpuTiming& timing)
    : timing_(timing), lines_(capacityOf(timing) / cacheLineBytes / linesPerSample, waysOf(timing)) {}

DramTraffic L2Cache::access(const LineUse& use, bool reads, bool writes) {
  constexpr int sectorBytes = report::sectorBytes;
  const auto isPartial = [](const Line& line) {
    return (line.dirtySectors & ~line.validSectors) != 0 &&
           line.writtenBytes < std::popcount(line.dirtySectors) * sectorBytes;
  };
  DramTraffic traffic;
  Line& line = lines_.use(use.line, [&](const Line& evicted) {
    const int dirty = std::popcount(evicted.dirtySectors);
    if (dirty != 0) traffic.writeCycles = timing_.dram.writeCost(dirty, isPartial(evicted));
    traffic.bytes = dirty * sectorBytes;
  });
  const std::uint8_t present = line.validSectors | (isPartial(line) ? 0 : line.dirtySectors);
  if (const int missed = std::popcount<std::uint8_t>(use.sectors & ~present); reads && missed != 0) {
    // Most of the cost of a line is that of its first sector.
    const int before = std::popcount(line.validSectors);
    traffic.readCycles = timing_.dram.readCost(before + missed) - (before == 0 ? 0 : timing_.dram.readCost(before));
    traffic.missedSectors = missed;
    traffic.bytes += missed * sectorBytes;
    line.validSectors |= use.sectors;
  }
  if (writes) {
    line.dirtySectors |= use.sectors;
    line.writtenBytes = std::min(line.writtenBytes + use.bytes, cacheLineBytes);
  }
  return traffic;
}

std::vector<DramTraffic> L2Cache::run(LaunchTrace& trace, std::uint64_t concurrentBlocks) {
  // The blocks of a wave advance together.
  const auto timeOf = [&](const SampledLineUse& sampled) {
    return std::tuple(sampled.block / concurrentBlocks, sampled.progress, sampled.block);
  };
  if (!std::exchange(trace.areLinesInOrder, true)) std::ranges::stable_sort(trace.sampledLines, {}, timeOf);
  std::vector<DramTraffic> byStream(trace.sectorsByStream.size());
  for (const SampledLineUse& sampled : trace.sampledLines) {
    byStream[sampled.stream].add(access(sampled.use, sampled.reads, sampled.writes), linesPerSample);
  }
  return byStream;
}

DramTraffic L2Cache::sweep(std::uint64_t buffer, std::uint64_t offset, std::uint64_t bytes, bool writes) {
  constexpr std::uint8_t allSectors = (1 << sectorsInLine) - 1;
  DramTraffic traffic;
  const LineId begin = lineIdOf(buffer, offset), end = lineIdOf(buffer, offset + bytes);
  for (std::uint64_t group = begin / linesPerSample; group * linesPerSample < end; ++group) {
    if (const LineId line = sampledLineOf(group); line >= begin && line < end)
      traffic.add(access({line, allSectors, cacheLineBytes, 0}, !writes, writes), linesPerSample);
  }
  return traffic;
}

double L2Cache::turnaround(const DramTraffic& traffic) const {
  const double evenlyMixed = timing_.dramCopyLine / (timing_.dram.readLine + timing_.dram.writeLine);
  return 1 + (evenlyMixed - 1) * traffic.mixture();
}

}  // namespace gpulab::sim
