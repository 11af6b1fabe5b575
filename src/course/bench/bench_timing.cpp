#include "course/bench/bench_timing.h"

#include <algorithm>

#include "base/language/language.h"

namespace gpulab::course {
namespace {

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  double position = share * static_cast<double>(values.size() - 1);
  auto below = static_cast<size_t>(position);
  size_t above = std::min(below + 1, values.size() - 1);
  return values[below] + (values[above] - values[below]) * (position - static_cast<double>(below));
}

}  // namespace

Measurement summarise(const Phrase& name, const harness::Timing& timing) {
  double median = quantile(timing.milliseconds, 0.5);
  return {.name = name,
          .medianMilliseconds = median,
          .spread = (quantile(timing.milliseconds, 0.75) - quantile(timing.milliseconds, 0.25)) / median,
          .runs = timing.milliseconds.size(),
          .verifiedRuns = timing.verifiedRuns,
          .bytesPerSecond = timing.bytes / median * 1e3,
          .flopsPerSecond = timing.flops / median * 1e3};
}

std::optional<Phrase> implausibility(const harness::Timing& timing, double peakBytesPerSecond) {
  // The judge's clock includes the messages to and from the worker, which a busy host can delay.
  // So use its fastest runs.
  constexpr double messageMilliseconds = 0.5;
  // Some output may still be in the cache when the timer stops.
  constexpr double cacheBytes = 256 << 20;
  // The peak is measured with a plain kernel, which a tuned one can beat.
  constexpr double tuningMargin = 1.5;

  double median = quantile(timing.milliseconds, 0.5), wall = quantile(timing.wallMilliseconds, 0.1);
  if (median <= 0 || median < 0.8 * (wall - messageMilliseconds)) {
    return phrase("the GPU's timer says {:.3f} ms, but the judge's own clock says {:.3f} ms", median, wall);
  }
  if (peakBytesPerSecond > 0 && (timing.bytes - cacheBytes) / median * 1e3 > peakBytesPerSecond * tuningMargin) {
    return phrase("{:.0f} GB/s is more than this GPU's memory can move, which is {:.0f} GB/s",
                  timing.bytes / median / 1e6, peakBytesPerSecond / 1e9);
  }
  return std::nullopt;
}

}  // namespace gpulab::course
