#include "course/authoring/record_times.h"

#include <algorithm>
#include <cmath>

#include "base/language/language.h"
#include "base/language/language_scope.h"
#include "base/system/error.h"
#include "course/bench/timed_worker.h"
#include "course/check/reference_times.h"

namespace gpulab::course {
namespace {

// Another version of clang makes slightly different code. A tuned file may be at the limit of its registers, and then
// the estimate of its spills changes too.
bool agreesWithRecord(const RecordedRun& fresh, const RecordedRun& recorded) {
  return fresh.fingerprint == recorded.fingerprint &&
         std::ranges::equal(fresh.times, recorded.times, [](auto& a, auto& b) {
           const double tolerance = a.file == "tuned.cu" ? 1.5 : 1.25;
           return std::abs(std::log(a.wholeMilliseconds / b.wholeMilliseconds)) < std::log(tolerance);
         });
}

RecordedRun measureReferences(const Lab& lab, const Target& target, const CheckOptions& options) {
  Toolbox tools(target);
  const WorkerSetting setting{target, options, std::async([&] { return tools.compileWorkerMain(); }), true};
  RecordedRun run{target.deviceName, false, fingerprintOfReferences(lab)};
  const LanguageScope english("en");
  for (const Baseline& reference : referenceFilesOf(lab, target.backend)) {
    TimedWorker worker(lab, setting);
    if (!worker.build(reference)) continue;
    for (const harness::CaseResult& result : worker.time(reference.checked)) {
      if (result.passed())
        run.times.push_back(
            recordedTimeOf(worker.runs(result.name, result), reference.file.lexically_relative(lab.folder)));
    }
  }
  return run;
}

std::vector<RecordedRun> withFreshMeasurements(const Lab& lab, const Target& target, const CheckOptions& options) {
  std::vector<RecordedRun> runs = recordedRunsOf(lab);
  std::erase_if(runs, [&](const RecordedRun& run) { return !run.isEstimate && run.device == target.deviceName; });
  runs.push_back(measureReferences(lab, target, options));
  return runs;
}

// A starter with wrong results has no time, but any other file should have one.
Claim claimOnCompleteness(const Lab& lab, const RecordedRun& run, const std::string& backend) {
  for (const Baseline& reference : referenceFilesOf(lab, backend)) {
    const std::string file = reference.file.lexically_relative(lab.folder);
    if (file == "starter.cu" || std::ranges::count(run.times, file, &RecordedTime::file) > 0) continue;
    return {.statement = tr("{} has no time in {}, because it does not build or fails the benchmark here", file,
                            recordedTimesFile),
            .holds = true,
            .isWarning = true};
  }
  return {tr("{} has the times of the lab's own files", recordedTimesFile), true};
}

Claim writeRecord(const Lab& lab, const std::vector<RecordedRun>& runs, const Target& target) try {
  const Path file = lab.folder / recordedTimesFile;
  const std::string text = recordedRunsText(runs);
  if (!exists(file) || readFile(file) != text) writeFile(file, text);
  return claimOnCompleteness(lab, target.isSimulator() ? runs.front() : runs.back(), target.backend);
} catch (const Error& error) {
  return {.statement = error.what(), .holds = true, .isWarning = true};
}

}  // namespace

std::optional<Claim> claimOnRecordedTimes(const Lab& lab, const Target& target, const CheckOptions& options) {
  if (!hasBenchmark(lab)) {
    if (!hasLimitOnTime(lab)) return std::nullopt;
    return Claim{tr("test.cpp has a benchmark for the limit on time"), false};
  }
  if (!target.isSimulator()) {
    if (!lab.isOutside || options.sanitize) return std::nullopt;
    return writeRecord(lab, withFreshMeasurements(lab, target, options), target);
  }
  const std::vector<RecordedRun> runs = withFreshEstimates(lab, false);
  if (runs.front().times.empty()) return Claim{.statement = tooLargeToSimulate(lab), .holds = true, .isWarning = true};
  if (lab.isOutside) return writeRecord(lab, runs, target);
  return Claim{tr("{} is up to date; to write it, give verify the lab's folder", recordedTimesFile),
               std::ranges::equal(runs, recordedRunsOf(lab), agreesWithRecord)};
}

}  // namespace gpulab::course
