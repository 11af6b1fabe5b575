#include "report/facts/time_facts.h"

#include <algorithm>
#include <cmath>

#include "base/language/language.h"
#include "base/text/wording.h"

namespace gpulab::report {
namespace {

double millisecondsOfKernel(const KernelProfile& kernel) { return kernel.estimate ? kernel.estimate->milliseconds : 0; }

template <class Item, class Weight>
std::vector<const Item*> heaviest(const std::vector<Item>& items, std::size_t count, Weight weightOf) {
  std::vector<const Item*> chosen;
  for (const Item& item : items) {
    if (weightOf(item) > 0) chosen.push_back(&item);
  }
  std::ranges::stable_sort(chosen, std::greater(), [&](const Item* item) { return weightOf(*item); });
  chosen.resize(std::min(chosen.size(), count));
  return chosen;
}

}  // namespace

double millisecondsOf(const std::vector<KernelProfile>& kernels) {
  double total = 0;
  for (const KernelProfile& kernel : kernels) total += millisecondsOfKernel(kernel);
  return total;
}

std::vector<const KernelProfile*> slowestKernels(const std::vector<KernelProfile>& kernels) {
  constexpr std::size_t mostKernels = 8;
  return heaviest(kernels, mostKernels, millisecondsOfKernel);
}

std::vector<const LineProfile*> slowestLines(const KernelProfile& kernel) {
  constexpr std::size_t mostLines = 3;
  constexpr double leastShare = 0.05;
  if (!kernel.estimate || kernel.estimate->limitedBy == Limiter::launch) return {};
  return heaviest(kernel.lines, mostLines, [&](const LineProfile& line) {
    return line.line > 0 && line.timeShare >= leastShare ? line.timeShare : 0;
  });
}

std::string timeSummary(const KernelProfile& kernel, double allMilliseconds) {
  const double milliseconds = millisecondsOfKernel(kernel);
  std::string text = kernel.launches == 1 ? tr("takes an estimated {}", timeText(milliseconds))
                                          : tr("takes an estimated {} in {}", timeText(milliseconds),
                                               counted(kernel.launches, "launch"));
  return milliseconds < allMilliseconds ? tr("{}, {} of all kernels", text, percent(milliseconds / allMilliseconds))
                                        : text;
}

std::string limiterSummary(const KernelProfile& kernel) {
  const Estimate estimate = kernel.estimate.value_or(Estimate());
  std::string words = translated(wordsFor(estimate.limitedBy));
  const double perSecond = 1e3 / estimate.milliseconds;
  switch (estimate.limitedBy) {
    case Limiter::dram:
    case Limiter::memoryLatency:
      return tr("{} (DRAM moves {} of the {} that it can)", words,
                bandwidthText(static_cast<double>(estimate.dramBytes) * perSecond),
                bandwidthText(estimate.peakBytesPerSecond));
    case Limiter::fp16:
    case Limiter::fp32:
    case Limiter::fp64:
    case Limiter::tensorCores:
      return tr("{} ({} of the {} that they can do)", words,
                flopsText(static_cast<double>(kernel.counters.flops()) * perSecond),
                flopsText(estimate.peakFlopsPerSecond));
    case Limiter::fewBlocks: return tr("{} (it has {} SMs)", words, estimate.multiprocessors);
    default: return words;
  }
}

std::string callSummary(const SimReport& call) {
  double start = INFINITY, end = 0, copying = 0;
  for (const Operation& operation : call.operations()) {
    start = std::min(start, operation.startMilliseconds);
    end = std::max(end, operation.endMilliseconds);
    if (operation.kind.starts_with("copy")) copying += operation.endMilliseconds - operation.startMilliseconds;
  }
  if (end == 0) return "";
  std::string text =
      tr("takes an estimated {}, with {} in kernels", timeText(end - start), timeText(call.kernelMilliseconds()));
  if (copying > 0) text = tr("{} and {} in copies", text, timeText(copying));
  if (std::ranges::any_of(call.launches(), [](const Launch& launch) { return launch.simulatedBlocks.has_value(); })) {
    text = tr("{}; a sample of the blocks ran, and the counters are scaled up", text);
  }
  return text;
}

}  // namespace gpulab::report
