#include "timing/memory_system.h"

#include <cmath>

#include "schema/counters.h"

namespace gpulab::sim {
namespace {

constexpr int l1Ways = 8;

// A warp waits for the slowest of its lines.
double latencyOfSlowest(const Latency& latency, int lines) { return latency.mean + latency.spread * std::log(lines); }

}  // namespace

MemorySystem::MemorySystem(const Surroundings& surroundings, Ledger& ledger)
    : surroundings_(surroundings),
      timing_(surroundings.timing),
      ledger_(ledger),
      l1_(surroundings.l1Bytes / cacheLineBytes, l1Ways),
      missesOwed_(surroundings.dramByStream.size()) {}

double MemorySystem::use(Server& server, Limiter limiter, SiteId site, double now, double cycles) {
  if (cycles == 0) return now;
  ledger_.charge(limiter, site, cycles);
  return server.serve(now, cycles) + cycles;
}

double MemorySystem::usePipe(Limiter limiter, SiteId site, double now, double cycles) {
  return use(pipe_, limiter, site, now, cycles);
}

double MemorySystem::spill(const MachineOp& op, double now) {
  use(l2_, Limiter::localMemory, op.site, now, op.weight * timing_.l2.writeLine * surroundings_.busySms);
  const double stored = use(writePort_, Limiter::localMemory, op.site, now, op.weight * timing_.port.writeLine);
  return std::max(stored, usePipe(Limiter::localMemory, op.site, now, 2 * op.weight * timing_.l1RequestCycles));
}

AccessTimes MemorySystem::accessShared(const MachineOp& op, int wavefronts, double now) {
  if (op.retries) {
    // Scattered addresses take a few passes too. More than that means addresses that other warps also compete for.
    constexpr int passesByChance = 4;
    const double cycles = std::min(wavefronts, passesByChance) * timing_.sharedRetry.interval +
                          std::max(wavefronts - passesByChance, 0) * timing_.sharedContendedRetryCycles;
    const double through = usePipe(Limiter::sharedAtomics, op.site, now, cycles);
    const double done = std::max(through, now + wavefronts * timing_.sharedRetry.latency);
    return {done, done, Limiter::dependencies};
  }
  const double through = op.pipe == Pipe::atomic
                             ? usePipe(Limiter::sharedAtomics, op.site, now, wavefronts * timing_.sharedAtomicCycles)
                             : usePipe(Limiter::sharedMemory, op.site, now, wavefronts * timing_.wavefrontCycles);
  return {through, through + timing_.sharedLatency - timing_.wavefrontCycles, Limiter::dependencies};
}

// DRAM is charged the stream's average cost for each request. Returns when it has served this one.
double MemorySystem::useDram(const MachineOp& op, AccessStream stream, std::span<const LineUse> lines, double now) {
  constexpr double memoryOfLoad = 1000;  // In cycles: about one trip to DRAM.
  int sectors = 0;
  for (const LineUse& line : lines) sectors += std::popcount(line.sectors);
  const Surroundings::DramShare& share = surroundings_.dramByStream[stream];
  const double cycles = sectors * share.cycles * surroundings_.busySms;
  missesOwed_[stream] += sectors * share.misses;
  if (cycles == 0) return now;
  dramLoad_ = dramLoad_ * std::exp(std::min(dramLoadTime_ - now, 0.0) / memoryOfLoad) + cycles / memoryOfLoad;
  dramLoadTime_ = std::max(dramLoadTime_, now);
  return use(dram_, Limiter::dram, op.site, now, cycles);
}

double MemorySystem::read(const MachineOp& op, bool isGlobal, std::span<const LineUse> lines, double now) {
  double done = now + timing_.l1Latency, portCycles = 0, l2Cycles = 0;
  std::array<Line*, UINT8_MAX> filled;
  int missedLines = 0, missedSectors = 0;
  for (const LineUse& use : lines) {
    Line& line = l1_.use(use.line, [](const Line&) {});
    const int missed = std::popcount<std::uint8_t>(op.bypassesL1 ? use.sectors : use.sectors & ~line.sectors);
    done = std::max(done, line.arrival);
    if (missed == 0) continue;
    line.sectors |= use.sectors;
    filled[missedLines++] = &line;
    missedSectors += missed;
    portCycles += timing_.port.readCost(missed);
    l2Cycles += timing_.l2.readCost(missed) * surroundings_.busySms;
  }
  const AccessStream stream = accessStreamOf(op.site, false);
  const double fromDram = isGlobal ? useDram(op, stream, lines, now) : now;
  if (missedLines == 0) return done;

  const Limiter level = isGlobal ? Limiter::l2 : Limiter::localMemory;
  const double fromL2 =
      std::max(readPort_.serve(now, portCycles) + portCycles, use(l2_, level, op.site, now, l2Cycles));
  double arrival = fromL2 + latencyOfSlowest(timing_.l2Latency, missedLines);
  // One line that misses L2 delays the whole request.
  const double sectorsPerLine = static_cast<double>(missedSectors) / missedLines;
  const int dramLines = isGlobal ? std::min<int>(missedLines, std::lround(missesOwed_[stream] / sectorsPerLine)) : 0;
  if (dramLines > 0) {
    constexpr double highestLoad = 0.75;  // Beyond this, the wait in dram_ takes over.
    const double load = std::min(dramLoad_, highestLoad);
    missesOwed_[stream] -= dramLines * sectorsPerLine;
    const double queued = std::max(fromDram, now + surroundings_.dramQueueCycles * load / (1 - load));
    arrival = std::max(arrival, queued + latencyOfSlowest(timing_.dramLatency, dramLines));
  }
  for (Line* line : std::span(filled).first(missedLines)) line->arrival = arrival;
  return std::max(done, arrival);
}

double MemorySystem::write(const MachineOp& op, bool isGlobal, std::span<const LineUse> lines, double now) {
  double portCycles = 0, l2Cycles = 0;
  int passes = 0;
  for (const LineUse& use : lines) {
    const int sectors = std::popcount(use.sectors);
    const bool isPartial = use.bytes < sectors * report::sectorBytes;
    portCycles += timing_.port.writeCost(sectors, isPartial);
    l2Cycles += timing_.l2.writeCost(sectors, isPartial) * surroundings_.busySms;
    passes += use.passes;
    if (op.pipe == Pipe::store && (!isPartial || !isGlobal))
      l1_.use(use.line, [](const Line&) {}).sectors |= use.sectors;
  }
  double done = writePort_.serve(now, portCycles) + portCycles;
  if (op.pipe == Pipe::atomic) {
    const double cycles = passes * surroundings_.cyclesPerAtomicPass * surroundings_.busySms;
    done = std::max(done, use(atomics_, Limiter::atomics, op.site, now, cycles));
  } else {
    done = std::max(done, use(l2_, isGlobal ? Limiter::l2 : Limiter::localMemory, op.site, now, l2Cycles));
  }
  return isGlobal ? std::max(done, useDram(op, accessStreamOf(op.site, true), lines, now)) : done;
}

AccessTimes MemorySystem::access(const MachineOp& op, RegionKind kind, int wavefronts, std::span<const LineUse> lines,
                                 double now) {
  if (kind == RegionKind::none) return {now, now, Limiter::dependencies};
  if (kind == RegionKind::shared) return accessShared(op, wavefronts, now);
  if (kind == RegionKind::constant || kind == RegionKind::parameter) {
    const double through =
        use(constants_, Limiter::constantMemory, op.site, now, wavefronts * timing_.constant.interval);
    return {through, through + timing_.constant.latency, Limiter::dependencies};
  }
  const bool isGlobal = kind == RegionKind::global;
  const double cycles = std::max({timing_.l1RequestCycles, static_cast<double>(lines.size()) * timing_.l1LineCycles,
                                  wavefronts * timing_.wavefrontCycles});
  const double through = usePipe(isGlobal ? Limiter::l1 : Limiter::localMemory, op.site, now, cycles);
  if (op.pipe == Pipe::load) return {through, read(op, isGlobal, lines, through), Limiter::memoryLatency};
  const double written = write(op, isGlobal, lines, through);
  return {through, op.pipe == Pipe::atomic && op.returnsValue ? written + timing_.l2Latency.mean : written,
          Limiter::memoryLatency};
}

}  // namespace gpulab::sim
