#include "report/facts/kernel_profile.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace gpulab::report {
namespace {

bool isWorse(const Access& a, const Access& b) {
  return std::pair(a.cost * b.ideal, a.cost) > std::pair(b.cost * a.ideal, b.cost);
}

// The most even split shows a branch best.
std::size_t smallerSide(const std::optional<Divergence>& divergence) {
  if (!divergence) return 0;
  const std::string paths = divergence->pathsOfActiveLanes();
  const auto taken = static_cast<std::size_t>(std::count(paths.begin(), paths.end(), '1'));
  return std::min(taken, paths.size() - taken);
}

void addLine(KernelProfile& kernel, const LineProfile& line) {
  const auto before = [](const LineProfile& a, const LineProfile& b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  };
  const auto known = std::lower_bound(kernel.lines.begin(), kernel.lines.end(), line, before);
  if (known == kernel.lines.end() || before(line, *known)) {
    kernel.lines.insert(known, line);
    return;
  }
  known->counters += line.counters;
  known->timeShare += line.timeShare;
  if (line.worstAccess && (!known->worstAccess || isWorse(*line.worstAccess, *known->worstAccess))) {
    known->worstAccess = line.worstAccess;
  }
  if (smallerSide(line.divergence) > smallerSide(known->divergence)) known->divergence = line.divergence;
}

void addShape(KernelProfile& kernel, const Launch& launch) {
  auto shape = std::find_if(kernel.shapes.begin(), kernel.shapes.end(), [&](const LaunchShape& s) {
    return s.grid == launch.grid && s.block == launch.block && s.dynamicSharedBytes == launch.dynamicSharedBytes;
  });
  if (shape == kernel.shapes.end()) {
    shape = kernel.shapes.insert(shape, {launch.grid, launch.block, launch.dynamicSharedBytes, launch.occupancy});
  }
  ++shape->launches;
  shape->instructions += launch.counters.instructions;
}

std::map<std::string, Estimate> estimatesByKernel(const std::vector<Launch>& launches) {
  std::map<std::string, Estimate> totals;
  std::map<std::pair<std::string, Limiter>, double> limitedTime;
  for (const Launch& launch : launches) {
    if (!launch.estimate) continue;
    const Estimate before = std::exchange(totals[launch.kernel], *launch.estimate);
    Estimate& total = totals[launch.kernel];
    const double underThisLimiter = limitedTime[{launch.kernel, total.limitedBy}] += total.milliseconds;
    if (underThisLimiter < limitedTime[{launch.kernel, before.limitedBy}]) total.limitedBy = before.limitedBy;
    total.milliseconds += before.milliseconds;
    total.dramBytes += before.dramBytes;
  }
  return totals;
}

}  // namespace

std::vector<KernelProfile> profileKernels(const std::vector<Launch>& launches) {
  const std::map<std::string, Estimate> estimates = estimatesByKernel(launches);
  std::vector<KernelProfile> kernels;
  for (const Launch& launch : launches) {
    if (!launch.counted) continue;
    auto kernel = std::find_if(kernels.begin(), kernels.end(), [&](auto& k) { return k.name == launch.kernel; });
    if (kernel == kernels.end()) kernel = kernels.emplace(kernel);
    kernel->name = launch.kernel;
    kernel->device = launch.device;
    if (launch.warpSize != 0) kernel->warpSize = launch.warpSize;
    kernel->ptxas = launch.ptxas;
    ++kernel->launches;
    kernel->counters += launch.counters;
    addShape(*kernel, launch);
    const double timeShare =
        launch.estimate ? launch.estimate->milliseconds / estimates.at(launch.kernel).milliseconds : 0;
    for (LineProfile line : launch.lines) {
      line.timeShare *= timeShare;
      addLine(*kernel, line);
    }
    if (launch.estimate) kernel->estimate = estimates.at(launch.kernel);
  }
  for (KernelProfile& kernel : kernels) {
    std::stable_sort(kernel.shapes.begin(), kernel.shapes.end(),
                     [](const LaunchShape& a, const LaunchShape& b) { return a.instructions > b.instructions; });
  }
  return kernels;
}

}  // namespace gpulab::report
