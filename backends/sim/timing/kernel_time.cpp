// One SM is replayed with a sample of the blocks, and with its share of what all SMs use. A longer launch goes on at
// the rate that the sample reached.
#include "timing/kernel_time.h"

#include <cmath>
#include <numeric>

#include "schema/counters.h"
#include "timing/replay.h"

namespace gpulab::sim {
namespace {

constexpr Limiter units[] = {Limiter::dram,        Limiter::l2,           Limiter::atomics,
                             Limiter::l1,          Limiter::sharedMemory, Limiter::sharedAtomics,
                             Limiter::shuffles,    Limiter::textures,     Limiter::constantMemory,
                             Limiter::localMemory, Limiter::blockStarts,  Limiter::fp16,
                             Limiter::fp32,        Limiter::fp64,         Limiter::specialFunctions,
                             Limiter::tensorCores, Limiter::integerUnit,  Limiter::integerMultiplier,
                             Limiter::instructions};

bool isSharedByAllSms(Limiter unit) { return unit == Limiter::dram || unit == Limiter::l2 || unit == Limiter::atomics; }

double workOf(std::span<const BlockTrace> blocks, std::uint64_t WarpTrace::*part) {
  std::uint64_t work = 0;
  for (const BlockTrace& block : blocks) {
    for (const WarpTrace& warp : block.warps) work += warp.*part;
  }
  return static_cast<double>(work);
}

// The busiest slice of L2 sets the pace, unless the atomics are spread over all of them.
double cyclesPerAtomicPass(const GpuTiming& timing, const LaunchTrace& trace) {
  double busiest = 0, ofSlice = 0, passes = 0;
  for (std::size_t group = 0; group < trace.atomics.size(); ++group) {
    const AtomicLoad& load = trace.atomics[group];
    if (group % timing.linesInAtomicSlice == 0) ofSlice = 0;
    passes += static_cast<double>(load.passes);
    ofSlice += static_cast<double>(load.passes) * timing.atomicPassCycles;
    busiest = std::max({busiest, ofSlice, static_cast<double>(load.floatPasses) * timing.floatAtomicPassCycles});
  }
  return passes == 0 ? 0 : std::max(busiest / passes, timing.atomicSectorCycles);
}

// For a kernel that works on the host's memory directly.
double secondsOverPcie(const GpuTiming& timing, const LaunchTrace& trace) {
  return std::max(
      timing.pinnedUpload.secondsFor(trace.hostSectorsRead * report::sectorBytes) - timing.pinnedUpload.seconds,
      timing.pinnedDownload.secondsFor(trace.hostSectorsWritten * report::sectorBytes) - timing.pinnedDownload.seconds);
}

class KernelEstimator {
 public:
  KernelEstimator(const DeviceProfile& profile, const GpuTiming& timing, const Launch& launch, LaunchTrace& trace)
      : profile_(profile), timing_(timing), placement_(profile, launch), trace_(trace), surroundings_{timing} {
    surroundings_.busySms = static_cast<double>(placement_.blocks) / static_cast<double>(placement_.blocksPerSm);
    const auto sharedBytes =
        static_cast<double>(placement_.resident * (placement_.sharedBytesPerBlock + profile.reservedSharedBytes));
    constexpr double leastL1Bytes = 16 << 10;
    surroundings_.l1Bytes = std::max(timing.l1Bytes - sharedBytes, leastL1Bytes);
    surroundings_.cyclesPerAtomicPass = cyclesPerAtomicPass(timing, trace);
  }

  [[nodiscard]] std::uint64_t concurrentBlocks() const { return placement_.resident * profile_.multiprocessors; }

  KernelTime estimate(const L2Cache& l2, const std::vector<DramTraffic>& byStream) {
    KernelTime time;
    time.dramBytes = shareOutDram(l2, byStream).bytes;
    // A launch of which few blocks ran fills the SM by repeating them.
    for (std::size_t at = 0; trace_.sample.size() < placement_.sampleSize; ++at)
      trace_.sample.push_back(BlockTrace(trace_.sample[at]));
    Replay replay = replayBlocks(surroundings_, trace_.sample, placement_.resident);
    const double workScale = workOfAnSm() / workOf(trace_.sample, &WarpTrace::recordedWork);
    double cycles = extrapolate(replay, workScale);

    const Limiter busiest = std::ranges::max(units, {}, [&](Limiter unit) { return load(replay, unit); });
    const double busyShare = std::min(1.0, load(replay, busiest) * workScale / cycles);
    time.limitedBy = chooseLimiter(replay, busiest, busyShare);
    Limiter blamed = time.limitedBy != Limiter::fewBlocks ? time.limitedBy
                     : busyShare > busyEnough             ? busiest
                                                          : longestStall(replay);
    time.gpuShare =
        std::max(static_cast<double>(placement_.blocks) * placement_.warpsPerBlock * profile_.warpSize /
                     profile_.maxThreads / profile_.multiprocessors,
                 busyShare * (isSharedByAllSms(busiest) ? 1 : surroundings_.busySms / profile_.multiprocessors));
    time.gpuShare = placement_.blocksPerSm > placement_.resident ? 1 : std::min(time.gpuShare, 1.0);

    if (std::optional<Replay> straggler = replayLongestBlock(cycles); straggler && straggler->cycles > cycles) {
      constexpr double clearlyLonger = 1.5;
      if (straggler->cycles > clearlyLonger * cycles) {
        time.limitedBy = Limiter::imbalance;
        replay.ledger = straggler->ledger;
        blamed = longestStall(replay);
      }
      cycles = straggler->cycles;
    }
    time.seconds = cycles / timing_.hertz;
    if (const double overPcie = secondsOverPcie(timing_, trace_) * skippedBlocksScale(); overPcie > time.seconds) {
      time.seconds = overPcie;
      time.limitedBy = Limiter::pcie;
    }
    if (blamed == Limiter::blockStarts) blamed = Limiter::instructions;
    for (const double siteCycles : replay.ledger.bySite(blamed))
      time.shareBySite.push_back(siteCycles / replay.ledger.total(blamed));
    return time;
  }

 private:
  // A unit that is busy for this share of the time limits the kernel more than its stalls do.
  static constexpr double busyEnough = 0.6;

  [[nodiscard]] double skippedBlocksScale() const {
    return static_cast<double>(placement_.blocks) / static_cast<double>(trace_.blocks);
  }

  [[nodiscard]] double workOfAnSm() const {
    return static_cast<double>(trace_.work) * skippedBlocksScale() / surroundings_.busySms;
  }

  DramTraffic shareOutDram(const L2Cache& l2, const std::vector<DramTraffic>& byStream) {
    DramTraffic total;
    for (const DramTraffic& traffic : byStream) total.add(traffic, skippedBlocksScale());
    // Blocks that were skipped might have found their data in L2. If all of it fits there, none is fetched twice.
    double footprint = 0;
    for (const auto& [buffer, bytes] : trace_.bufferBytes) footprint += static_cast<double>(bytes);
    const bool isOverstated =
        trace_.blocks < placement_.blocks && footprint < timing_.l2HoldsAllBytes && total.bytes > footprint;
    const double scale = isOverstated ? footprint / total.bytes : 1;
    total.bytes *= scale;
    surroundings_.dramQueueCycles = std::lerp(timing_.dramQueueCycles, timing_.dramCopyQueueCycles, total.mixture());
    for (AccessStream stream = 0; stream < byStream.size(); ++stream) {
      const double perSector = scale / static_cast<double>(std::max<std::uint64_t>(trace_.sectorsByStream[stream], 1));
      surroundings_.dramByStream.push_back(
          {byStream[stream].missedSectors * perSector, byStream[stream].cycles() * l2.turnaround(total) * perSector});
    }
    return total;
  }

  // `workScale` is how many times the work of the sample an SM has.
  [[nodiscard]] double extrapolate(const Replay& replay, double workScale) const {
    const std::size_t wave = placement_.resident, count = trace_.sample.size();
    if (count == placement_.blocksPerSm || workScale < 1) return replay.cycles * workScale;
    // The first wave starts on an empty SM and the last one leaves it empty, so the rate is that of the waves between.
    const auto sumOfWave = [&](std::size_t first) {
      const std::span starts = std::span(replay.blockStarts).subspan(first, wave);
      return std::accumulate(starts.begin(), starts.end(), 0.0);
    };
    const double perBlock =
        (sumOfWave(count - wave) - sumOfWave(wave)) / static_cast<double>(wave * (count - 2 * wave));
    double perSample = perBlock * static_cast<double>(count);
    for (const Limiter unit : units) {
      // Local memory is charged for several units at once.
      if (unit != Limiter::localMemory) perSample = std::max(perSample, replay.ledger.total(unit));
    }
    return replay.cycles + (workScale - 1) * std::min(perSample, replay.cycles);
  }

  // The launch cannot end before its longest block does, even if that has an SM to itself. The cycles of the result are
  // from the start of the launch. Nothing if the blocks are all alike.
  [[nodiscard]] std::optional<Replay> replayLongestBlock(double launchCycles) const {
    const WarpTrace& longest = *std::ranges::max_element(trace_.longest.warps, {}, &WarpTrace::work);
    const double meanWork =
        static_cast<double>(trace_.work) / static_cast<double>(trace_.blocks) / placement_.warpsPerBlock;
    if (static_cast<double>(longest.work) < 1.2 * meanWork) return std::nullopt;
    Surroundings alone = surroundings_;
    alone.busySms = 1;
    Replay replay = replayBlocks(alone, {&trace_.longest, 1}, 1);
    const auto blocksBefore = static_cast<double>(trace_.longest.index);
    const auto firstWave = static_cast<double>(placement_.resident * profile_.multiprocessors);
    replay.cycles = replay.cycles * static_cast<double>(longest.work) / static_cast<double>(longest.recordedWork) +
                    launchCycles * std::max(blocksBefore - firstWave, 0.0) / static_cast<double>(placement_.blocks);
    return replay;
  }

  // The cycles for which a unit is busy.
  static double load(const Replay& replay, Limiter unit) {
    const auto total = [&](Limiter some) { return replay.ledger.total(some); };
    // These share one pipe, and the one that uses it most stands for all.
    constexpr Limiter onL1Pipe[] = {Limiter::l1, Limiter::sharedMemory, Limiter::sharedAtomics, Limiter::shuffles,
                                    Limiter::localMemory};
    if (unit == std::ranges::max(onL1Pipe, {}, total)) {
      return std::transform_reduce(std::begin(onL1Pipe), std::end(onL1Pipe), 0.0, std::plus(), total);
    }
    // Every instruction issues, so a unit that is nearly as busy as the schedulers says more.
    return total(unit) * (unit == Limiter::instructions ? 0.8 : 1);
  }

  static Limiter longestStall(const Replay& replay) {
    // A wait at a barrier is mostly a wait for other warps, whose own stalls are the cause.
    constexpr Limiter stalls[] = {Limiter::memoryLatency, Limiter::dependencies, Limiter::barriers};
    return std::ranges::max(
        stalls, {}, [&](Limiter stall) { return replay.ledger.total(stall) / (stall == Limiter::barriers ? 2 : 1); });
  }

  [[nodiscard]] Limiter chooseLimiter(const Replay& replay, Limiter busiest, double busyShare) const {
    const bool isBusy = busyShare > busyEnough;
    if (2 * placement_.blocks <= static_cast<std::uint64_t>(profile_.multiprocessors) &&
        !(isBusy && isSharedByAllSms(busiest))) {
      return Limiter::fewBlocks;
    }
    if (!isBusy) return longestStall(replay);
    const bool isInRoutines =
        2 * replay.ledger.total(Limiter::mathRoutines) > replay.ledger.total(Limiter::instructions);
    return busiest == Limiter::instructions && isInRoutines ? Limiter::mathRoutines : busiest;
  }

  const DeviceProfile& profile_;
  const GpuTiming& timing_;
  const Placement placement_;
  LaunchTrace& trace_;
  Surroundings surroundings_;
};

}  // namespace

KernelTime estimateKernel(const DeviceProfile& profile, const GpuTiming& timing, L2Cache& l2, const Launch& launch,
                          LaunchTrace& trace, KnownTimes& known) {
  KernelEstimator estimator(profile, timing, launch, trace);
  const std::vector<DramTraffic> byStream = l2.run(trace, estimator.concurrentBlocks());
  const auto found = std::ranges::find(known, byStream, &KnownTimes::value_type::first);
  return found != known.end() ? found->second : known.emplace_back(byStream, estimator.estimate(l2, byStream)).second;
}

}  // namespace gpulab::sim
