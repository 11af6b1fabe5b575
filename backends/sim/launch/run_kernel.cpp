// A launch must give the same results as running its blocks in order. It first tries a parallel pass on all host
// threads, in which a block waits for the earlier ones only at a global atomic or volatile access. That gives the same
// results unless blocks race, or a block waits for a later one. In those cases, and on any error, memory is restored
// and a serial pass runs the blocks in order.
#include "launch/run_kernel.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "launch/parallel_pass.h"
#include "launch/pass_observers.h"
#include "launch/serial_pass.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostRestarts = 4;

struct BuildResult : LaunchResult {
  WrittenPages written;  // Only if the builds are compared.
};

std::string outputOf(Pass& pass, std::uint64_t lastBlock) {
  std::vector<std::pair<std::uint64_t, std::string>> pieces;
  for (Worker& worker : pass.workers) std::ranges::move(worker.output, std::back_inserter(pieces));
  if (!pass.plan.isSerial) std::ranges::stable_sort(pieces, {}, [](const auto& piece) { return piece.first; });
  std::string output;
  for (const auto& [block, text] : pieces) {
    if (block <= lastBlock) output += text;
  }
  return output;
}

BuildResult resultOf(Pass& pass, std::optional<std::uint64_t> stoppedAtBlock) {
  BuildResult result{{pass.observers->collect(), Fault::none, outputOf(pass, stoppedAtBlock.value_or(UINT64_MAX))}, {}};
  result.children = std::move(pass.children);
  for (const Worker& worker : pass.workers) {
    result.fault = std::max(result.fault, worker.fault);
    result.steps += worker.steps;
  }
  for (const auto& [begin, buffer] : pass.buffersUsed())
    result.buffers.push_back({begin, buffer.wasRead, buffer.wasWritten});
  if (stoppedAtBlock) {  // Only what does not depend on the later blocks is kept.
    result.profile = {};
    result.footprint.clear();
    result.trace = {};
    std::erase_if(result.findings, [](const Finding& finding) { return finding.severity == Severity::warning; });
  }
  if (pass.gpu.settings.comparesBuilds && pass.launch.countedKernel != nullptr && !pass.gpu.settings.onlyEstimates) {
    result.written = pass.observers->undoLog().writtenPages();
  }
  return result;
}

BuildResult runBuild(
    Gpu& gpu, Origins& origins, const Launch& launch, PassPlan plan,
    const std::function<void()>& beforeSerialPass = [] {}) {
  plan.isSerial |= (plan.isCounting ? launch.countedKernel : launch.kernel)->needsOneHostThread;
  plan.isSerial |= !plan.isCounting && (gpu.debugLink != nullptr || gpu.valueHistory != nullptr);
  while (true) {
    Pass pass(gpu, launch, plan);
    PassObservers observers(pass, origins);
    const auto [restart, stoppedAtBlock] = plan.isSerial ? ParallelOutcome{runInOrder(pass), {}} : runInParallel(pass);
    if (!restart) {
      BuildResult result = resultOf(pass, stoppedAtBlock);
      if (plan.isUndone) observers.undoLog().undo();
      return result;
    }
    observers.undoLog().undo();
    if (plan.isSerial) continue;  // The debugger is going back.
    plan.isSerial = restart->writtenAfterReads == nullptr;
    if (plan.isSerial) beforeSerialPass();
    plan.writtenBuffers.push_back(restart->writtenAfterReads);
    plan.everyBufferIsWritten = plan.writtenBuffers.size() > mostRestarts;
  }
}

// Runs one block, to find how many of them fit a budget of steps.
std::uint64_t blockStrideFor(Gpu& gpu, Origins& origins, const Launch& launch, std::uint64_t budget) {
  const std::uint64_t blocks = volume(launch.grid);
  if (launch.countedKernel->needsOneHostThread) return 1;
  const report::Counters ofOne =
      runBuild(gpu, origins, launch, {.isCounting = true, .isUndone = true, .blockStride = blocks}).profile.counters;
  constexpr std::uint64_t stepsPerRequest = 8, flopsPerStep = 32;
  const std::uint64_t steps = ofOne.instructions + stepsPerRequest * (ofOne.globalRequests() + ofOne.sharedRequests()) +
                              ofOne.flops() / flopsPerStep;
  if (ofOne.managedBytes != 0) return 1;
  std::uint64_t stride = std::clamp<std::uint64_t>(blocks * steps / budget, 1, std::max<std::uint64_t>(blocks / 2, 1));
  while (std::gcd(stride, launch.grid[0]) != 1) --stride;  // Otherwise only some columns of the grid would run.
  return stride;
}

// A program that only times itself needs no counters, and a sample of a large launch's blocks gives its time.
BuildResult runForTimeAlone(Gpu& gpu, Origins& origins, const Launch& launch, bool isSerial) {
  constexpr std::uint64_t sampledSteps = 4'000'000;
  const bool mayUseManagedMemory = gpu.memory.bytesInUse(MemoryKind::managed) != 0;
  PassPlan plan{.isCounting = true, .isUndone = true, .isSerial = isSerial};
  plan.blockStride =
      mayUseManagedMemory || volume(launch.grid) < 16 ? 1 : blockStrideFor(gpu, origins, launch, sampledSteps);
  BuildResult result = runBuild(gpu, origins, launch, plan);
  // A block of the sample may have waited for one that did not run.
  if (result.fault == Fault::none || std::exchange(plan.blockStride, 1) == 1) return result;
  return runBuild(gpu, origins, launch, plan);
}

// Either build may use a buffer that the other does not.
void addBuffersOf(const LaunchResult& other, LaunchResult& result) {
  for (const UsedBuffer& used : other.buffers) {
    auto known = std::ranges::find(result.buffers, used.begin, &UsedBuffer::begin);
    if (known == result.buffers.end()) known = result.buffers.insert(known, used);
    known->wasRead |= used.wasRead;
    known->wasWritten |= used.wasWritten;
  }
}

// Findings and the bytes read and written come from the checked build. The other counters come from the optimised one.
LaunchResult runBothBuilds(Gpu& gpu, Origins& origins, const Launch& launch) {
  const bool keepsCounted = gpu.settings.keptBuild == Build::optimized;
  const auto runUndone = [&](bool isSerial) {
    if (!gpu.settings.counters && !gpu.settings.comparesBuilds) return runForTimeAlone(gpu, origins, launch, isSerial);
    return runBuild(gpu, origins, launch, {.isCounting = !keepsCounted, .isUndone = true, .isSerial = isSerial});
  };
  BuildResult undone = runUndone(false);
  // The counted build has no race check. If its blocks depend on their order, only a serial pass gives repeatable
  // times.
  const auto countInOrder = [&] {
    if (!gpu.settings.times || keepsCounted) return;
    const std::uint64_t pageFaults = undone.profile.counters.pageFaults;
    undone = runUndone(true);
    undone.profile.counters.pageFaults = pageFaults;
  };
  BuildResult kept = runBuild(gpu, origins, launch, {.isCounting = keepsCounted}, countInOrder);
  BuildResult& counted = keepsCounted ? kept : undone;
  LaunchResult result = keepsCounted ? undone : kept;
  result.output = kept.output;
  result.children = kept.children;
  addBuffersOf(keepsCounted ? kept : undone, result);
  if (result.fault == Fault::none) result.fault = kept.fault;
  report::Launch& profile = result.profile;
  if (counted.fault == Fault::none) {
    const report::Counters traffic = std::exchange(profile.counters, counted.profile.counters);
    profile.counters.bytesRead = traffic.bytesRead;
    profile.counters.bytesWritten = traffic.bytesWritten;
    profile.lines = counted.profile.lines;
    profile.counted = true;
    result.trace = std::move(counted.trace);
  }
  profile.buildsDiffer = gpu.settings.comparesBuilds && std::tie(undone.fault, undone.output, undone.written) !=
                                                            std::tie(kept.fault, kept.output, kept.written);
  return result;
}

LaunchResult runOnlyOptimizedBuild(Gpu& gpu, Origins& origins, const Launch& launch) {
  const std::uint64_t budget = gpu.settings.sampledSteps, blocks = volume(launch.grid);
  const bool runsAll = budget == 0 || launch.countedKernel->hasOrderedAccesses;  // They may wait for each other.
  const std::uint64_t stride = runsAll ? 1 : blockStrideFor(gpu, origins, launch, budget);
  LaunchResult result = runBuild(gpu, origins, launch, {.isCounting = true, .blockStride = stride});
  report::Launch& profile = result.profile;
  profile.counted = result.fault == Fault::none;
  if (stride == 1) return result;
  profile.simulatedBlocks = blocks / stride;
  profile.counters.scale(blocks, *profile.simulatedBlocks);
  for (report::LineProfile& line : profile.lines) line.counters.scale(blocks, *profile.simulatedBlocks);
  return result;
}

// A read that races with a write may run before it, and so also read an uninitialised value. Only the race is reported.
// The same holds for an access that is out of bounds.
void dropConsequencesOfRaces(std::vector<Finding>& findings, const Program& program) {
  std::set<std::pair<std::string, std::uint32_t>> racingLines;
  const auto lineOf = [&](const Location& location) {
    const SourceLine& line = program.line(location.place.site);
    return std::pair(line.file, line.line);
  };
  for (const Finding& finding : findings) {
    for (const Location& location : finding.locations) {
      if (finding.kind == FindingKind::race ||
          (finding.kind == FindingKind::outOfBounds && finding.severity == Severity::error))
        racingLines.insert(lineOf(location));
    }
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::uninitialized && racingLines.contains(lineOf(finding.locations[0]));
  });
}

}  // namespace

LaunchResult runKernel(Gpu& gpu, Origins& origins, const Launch& launch) {
  if (gpu.settings.onlyEstimates) return runOnlyOptimizedBuild(gpu, origins, launch);
  LaunchResult result =
      launch.countedKernel != nullptr ? runBothBuilds(gpu, origins, launch) : runBuild(gpu, origins, launch, {});
  dropConsequencesOfRaces(result.findings, gpu.program);
  return result;
}

}  // namespace gpulab::sim
