#include "machine/device.h"

#include <algorithm>

#include "machine/pass.h"

namespace gpulab::sim {
namespace {

LaunchResult runPasses(Device& device, const Launch& launch, bool counting) {
  const Kernel& kernel = counting ? *launch.optimizedKernel : *launch.kernel;
  PassPlan plan{kernel.needsOneHostThread, counting, false, nullptr};
  while (true) {
    Pass pass(device, launch, plan);
    const std::optional<Restart> restart = pass.run();
    if (restart || counting) pass.undo();
    if (!restart) return pass.takeResult();
    plan.careful = restart->writtenAfterReads == nullptr;
    plan.watchEverything = plan.alsoWatch != nullptr;
    plan.alsoWatch = restart->writtenAfterReads;
  }
}

// A read that races with a write finds nothing written if it comes first, but the race is the fault.
void dropConsequencesOfRaces(std::vector<Finding>& findings, const Program& program) {
  std::set<std::pair<std::string, std::uint32_t>> racingLines;
  const auto lineOf = [&](const Location& location) {
    const SourceLine& line = program.line(location.place.site);
    return std::pair(line.file, line.line);
  };
  for (const Finding& finding : findings) {
    for (const Location& location : finding.locations) {
      if (finding.kind == FindingKind::Race) racingLines.insert(lineOf(location));
    }
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::Uninitialized && racingLines.contains(lineOf(finding.locations[0]));
  });
}

}  // namespace

LaunchResult runKernel(Device& device, const Launch& launch) {
  std::vector<Counters> counters;
  if (launch.optimizedKernel != nullptr) {
    LaunchResult counted = runPasses(device, launch, true);
    if (counted.fault == Fault::None) counters = std::move(counted.counters);
  }
  LaunchResult result = runPasses(device, launch, false);
  result.counters = std::move(counters);
  dropConsequencesOfRaces(result.findings, device.program);
  device.memory.dropOldRecords();
  return result;
}

}  // namespace gpulab::sim
