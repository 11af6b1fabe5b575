// The part of LabProgram that runs a lab's benchmarks in the simulator.
#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"
#include "course/check/check.h"
#include "course/check/judge.h"
#include "course/check/reference_times.h"
#include "schema/device_session.h"

namespace gpulab::course {
namespace {

using harness::CaseResult;
using harness::Fidelity;

// About a second of simulation. A longer launch runs a sample of its blocks.
constexpr std::uint64_t sampledStepsOfLaunch = 12'000'000;
// A benchmark is much larger than a test case.
constexpr double timeoutsForBenchmark = 10;

// In grading, a file that is wrong for some sizes still earns the points for the limits that it keeps.
bool deservesEstimate(const std::vector<CaseResult>& cases, bool isGraded) {
  if (!isGraded) return std::ranges::all_of(cases, &CaseResult::isRight);
  return std::ranges::any_of(cases, &CaseResult::isRight) &&
         std::ranges::count(cases, Verdict::hang, &CaseResult::verdict) == 0;
}

// Returns false if the solution's time is not known.
bool noteSolutionsTime(CaseResult& result, const std::optional<RecordedRun>& references) {
  const RecordedTime* solution =
      references ? references->find("solution.cu", estimatedTimeOf("", result).benchmark) : nullptr;
  if (solution == nullptr) return false;
  for (harness::CallRecord& call : result.calls) call.solutionKernelMilliseconds = solution->kernelMilliseconds;
  return true;
}

}  // namespace

std::vector<CaseResult> LabProgram::runEstimate(harness::Job job, Fidelity fidelity) {
  job.fidelity = fidelity;
  job.onlySimulatedBenchmarks = true;
  job.environment[report::estimateVariable] =
      std::to_string(fidelity == Fidelity::sampledTime ? sampledStepsOfLaunch : 0);
  job = confined(job);
  if (!options_.timeoutSeconds) job.timeoutSeconds *= timeoutsForBenchmark;
  return runJudge(lab_, job, scratch_);
}

std::vector<CaseResult> LabProgram::estimate(const Target& target) {
  harness::Job job = jobFor(target);
  if (options_.verifiesEstimates) return runEstimate(job, Fidelity::verifiedTime);
  job.seed = 0;  // Times can depend on the data, and they must repeat.
  std::vector<CaseResult> results = runEstimate(job, Fidelity::sampledTime);
  // A kernel may fail on what the skipped blocks of an earlier kernel have left unwritten.
  return std::ranges::all_of(results, &CaseResult::passed) ? results : runEstimate(job, Fidelity::verifiedTime);
}

void LabProgram::addEstimates(Outcome& outcome) {
  if (!deservesEstimate(outcome.cases, options_.verifiesEstimates)) return;
  std::vector<CaseResult> results = estimate(outcome.target);
  const bool isLimited = hasLimitOnTime(lab_);
  if (isLimited && results.empty()) throw Error(tooLargeToSimulate(lab_));
  const std::optional<RecordedRun> references = isLimited ? referenceEstimates(lab_, outcome.target) : std::nullopt;
  for (CaseResult& result : results) {
    if (!result.passed()) {
      for (const harness::CallRecord& call : result.calls) outcome.simulator.addLines(call.simulatorLines);
    } else {
      if (isLimited && !noteSolutionsTime(result, references)) {
        result.unchecked.push_back(
            phrase("left unchecked: the time, because the lab has no estimate of its solution on this simulated GPU; "
                   "leave out --device"));
      }
      outcome.estimates.push_back(result);
      applyLimits(lab_.limits, result, outcome.simulator);
    }
    result.name = phrase("is fast enough on {}, by the simulator's estimate", result.name);
    if (isLimited || !result.passed()) outcome.add(std::move(result));
  }
}

std::string tooLargeToSimulate(const Lab& lab) {
  return tr(
      "every benchmark of {} is too large for the simulator; its test.cpp needs a SIMULATED_BENCHMARK with at most 256 "
      "MiB of arrays",
      lab.name);
}

}  // namespace gpulab::course
