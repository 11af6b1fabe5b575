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

Measurement summarise(const TimedRuns& runs, const std::vector<double>& milliseconds) {
  double median = quantile(milliseconds, 0.5);
  return {.name = runs.name,
          .medianMilliseconds = median,
          .spread = (quantile(milliseconds, 0.75) - quantile(milliseconds, 0.25)) / median,
          .runs = milliseconds.size(),
          .verifiedRuns = runs.timing.verifiedRuns,
          .bytesPerSecond = runs.timing.bytes / median * 1e3,
          .flopsPerSecond = runs.timing.flops / median * 1e3};
}

// A busy host makes the gate expire now and then, and such a run has no time.
std::vector<double> deviceTimesOf(const TimedRuns& runs) {
  std::vector<double> times = runs.timing.deviceMilliseconds;
  std::erase_if(times, [](double time) { return time <= 0; });
  return times;
}

std::optional<Phrase> reasonToTimeWhole(const TimedRuns& runs) {
  // Launches and a library's choice of kernel take less than this. Anything longer is work that the task needs.
  constexpr double mostHiddenMilliseconds = 0.1, noiseShare = 0.02;

  if (runs.timing.includesHost) return phrase("the host's work is part of this task");
  if (runs.createsStreams) return phrase("{} uses streams of its own", runs.name);
  const std::vector<double> device = deviceTimesOf(runs);
  const double whole = quantile(runs.timing.milliseconds, 0.5);
  if (2 * device.size() > runs.timing.deviceMilliseconds.size() &&
      whole - quantile(device, 0.5) <= mostHiddenMilliseconds + noiseShare * whole) {
    return std::nullopt;
  }
  return phrase("{} waits, allocates or computes on the host", runs.name);
}

}  // namespace

Comparison compare(const Phrase& work, const TimedRuns& file, const TimedRuns& baseline) {
  std::optional<Phrase> reason = reasonToTimeWhole(file);
  if (!reason) reason = reasonToTimeWhole(baseline);
  auto timesOf = [&](const TimedRuns& runs) { return reason ? runs.timing.milliseconds : deviceTimesOf(runs); };
  return {.name = work,
          .measured = summarise(file, timesOf(file)),
          .baseline = summarise(baseline, timesOf(baseline)),
          .whyTimedWhole = reason.value_or(Phrase()),
          .wholeSpeedRatio = quantile(baseline.timing.milliseconds, 0.5) / quantile(file.timing.milliseconds, 0.5)};
}

RecordedTime recordedTimeOf(const TimedRuns& runs, const std::string& file) {
  return {file, runs.name.text(), quantile(runs.timing.milliseconds, 0.5),
          reasonToTimeWhole(runs) ? 0 : quantile(deviceTimesOf(runs), 0.5)};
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
