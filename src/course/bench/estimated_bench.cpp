#include "course/bench/estimated_bench.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"
#include "course/check/reference_times.h"

namespace gpulab::course {
namespace {

constexpr const char* solutionFile = "solution.cu";

Phrase nameOfReference(const Lab& lab, const std::string& file) {
  if (file == "starter.cu") return phrase("the starter");
  if (file == solutionFile) return phrase("the lab's solution");
  if (file == "tuned.cu") return phrase("the tuned solution");
  const auto baseline = std::ranges::find(lab.baselines, lab.folder / file, &Baseline::file);
  return baseline != lab.baselines.end() ? lab.say(baseline->name) : Phrase(file);
}

Measurement measurementOf(const Phrase& name, const RecordedTime& time, bool isWhole, const harness::Timing& work) {
  const double milliseconds =
      isWhole || time.deviceMilliseconds == 0 ? time.wholeMilliseconds : time.deviceMilliseconds;
  return {.name = name,
          .medianMilliseconds = milliseconds,
          .runs = 1,
          .bytesPerSecond = work.bytes / milliseconds * 1e3,
          .flopsPerSecond = work.flops / milliseconds * 1e3};
}

// Only a vendor's library is shown as measured. The lab's other files have estimates, which compare better with one.
void addVendorsTimes(Comparison& comparison, const Lab& lab, const std::string& benchmark) {
  for (const RecordedRun& run : recordedRunsOf(lab)) {
    for (const Baseline& baseline : lab.baselines) {
      const RecordedTime* time = run.find(baseline.file.lexically_relative(lab.folder), benchmark);
      if (time == nullptr || run.isEstimate || !baseline.isVendors()) continue;
      addOtherVersion(comparison, lab.say(baseline.name), *time, run.device);
    }
  }
}

Comparison compareWithReferences(const Lab& lab, const Path& file, const harness::CaseResult& result,
                                 const RecordedRun& references) {
  const RecordedTime own = estimatedTimeOf(file.filename(), result);
  const RecordedTime* solution = references.find(solutionFile, own.benchmark);
  Phrase whyWhole;
  if (solution != nullptr && solution->deviceMilliseconds == 0) {
    whyWhole = phrase("the host's work is part of this task");
  } else if (own.deviceMilliseconds == 0) {
    whyWhole = phrase("{} waits, allocates or computes on the host", own.file);
  }
  Comparison comparison{.name = result.name,
                        .measured = measurementOf(own.file, own, !whyWhole.empty(), result.timing),
                        .baseline = {},
                        .whyTimedWhole = whyWhole};
  comparison.measured.verifiedRuns = result.timing.verifiedRuns;
  if (solution != nullptr) {
    comparison.baseline =
        measurementOf(nameOfReference(lab, solutionFile), *solution, !whyWhole.empty(), result.timing);
    comparison.wholeSpeedRatio = solution->wholeMilliseconds / own.wholeMilliseconds;
  }
  for (const RecordedTime& time : references.times) {
    if (time.benchmark == own.benchmark && &time != solution)
      addOtherVersion(comparison, nameOfReference(lab, time.file), time);
  }
  addVendorsTimes(comparison, lab, own.benchmark);
  return comparison;
}

}  // namespace

void addOtherVersion(Comparison& comparison, const Phrase& name, const RecordedTime& time,
                     const std::string& measuredOn) {
  const Measurement& own = comparison.measured;
  harness::Timing work;
  work.bytes = own.bytesPerSecond * own.medianMilliseconds / 1e3;
  work.flops = own.flopsPerSecond * own.medianMilliseconds / 1e3;
  comparison.others.push_back(
      {measurementOf(name, time, !comparison.whyTimedWhole.empty(), work), time.file, measuredOn});
}

Peaks simulatedPeaks(const std::vector<Outcome>& outcomes) {
  Peaks peaks;
  for (const Outcome& outcome : outcomes) {
    for (const report::Launch& launch : outcome.simulator.launches()) {
      if (!launch.estimate) continue;
      peaks.bytesPerSecond = launch.estimate->peakBytesPerSecond;
      if (launch.counters.fp32Flops == launch.counters.flops())
        peaks.flopsPerSecond = launch.estimate->peakFlopsPerSecond;
    }
  }
  return peaks;
}

Outcome estimateLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options) {
  CheckOptions estimating = options;
  estimating.estimatesTime = true;
  Outcome outcome = checkLab(lab, file, target, estimating);
  outcome.isFromBench = true;
  if (outcome.estimates.empty()) {
    if (!outcome.passed()) return outcome;
    throw Error(hasBenchmark(lab) ? tooLargeToSimulate(lab)
                                  : tr("{} has no benchmark; its file passes the check", lab.name));
  }
  const RecordedRun references = referenceEstimates(lab, outcome.target).value_or(RecordedRun());
  for (const harness::CaseResult& result : outcome.estimates) {
    outcome.benchmarks.push_back(compareWithReferences(lab, file, result, references));
  }
  outcome.focusOnOneSize();
  return outcome;
}

}  // namespace gpulab::course
