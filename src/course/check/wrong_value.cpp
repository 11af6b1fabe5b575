// The parts of LabProgram that help to find the cause of a wrong result.
#include "course/check/check.h"
#include "course/check/judge.h"
#include "schema/device_session.h"

namespace gpulab::course {

void LabProgram::explainWrongValue(Outcome& outcome) {
  if (outcome.simulator.exitStatus() != 0) return;  // An error finding is the likelier cause.
  const auto bytesOf = [](const harness::CaseResult& result) {
    const bool isWrong = result.verdict == Verdict::wrongOutput && !result.isHidden && !result.calls.empty();
    return isWrong ? result.calls.back().inputBytes + result.calls.back().outputBytes : UINT64_MAX;
  };
  const auto smallest = std::ranges::min_element(outcome.cases, {}, bytesOf);
  if (smallest == outcome.cases.end() || bytesOf(*smallest) == UINT64_MAX) return;

  harness::Job job = jobFor(outcome.target);
  if (job.chosenCase.empty()) job.onlyCases = {static_cast<std::size_t>(smallest - outcome.cases.begin())};
  job.explainedCall = smallest->calls.size();
  job.environment[report::traceValuesVariable] = "1";
  constexpr double mostSeconds = 10;
  job.timeoutSeconds = std::min(job.timeoutSeconds, mostSeconds);
  report::SimReport explained;
  for (const harness::CaseResult& result : runJudge(lab_, confined(job), scratch_))
    explained.addLines(result.explanation);
  if (explained.findings().empty()) return;
  outcome.explanation = explained.findings()[0];
  outcome.explanation->notes.push_back(phrase("the call is {}", smallest->call));
}

std::pair<ProcessOptions, Phrase> LabProgram::commandToDebug(const Target& target) {
  const std::vector<harness::CaseResult> cases = judge(target).cases;
  auto chosen = std::ranges::find_if(
      cases, [](const harness::CaseResult& result) { return !result.isRight() && !result.isHidden; });
  if (chosen == cases.end()) chosen = cases.begin();
  harness::Job job = jobFor(target);
  if (job.chosenCase.empty()) job.onlyCases = {static_cast<std::size_t>(chosen - cases.begin())};
  constexpr double secondsOfAMonth = 3e6;
  job.timeoutSeconds = secondsOfAMonth;
  job.writesTranscript = job.debugs = true;
  return {judgeCommand(lab_, job, scratch_, scratch_), chosen->name};
}

}  // namespace gpulab::course
