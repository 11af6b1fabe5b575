#include "course/check/outcome.h"

namespace gpulab::course {
namespace {

// A call that failed is the one that the student wants to see. A hidden case is never shown.
const harness::CallRecord* callToShow(const std::vector<harness::CaseResult>& cases) {
  const harness::CallRecord* largest = nullptr;
  const auto sizeOf = [](const harness::CallRecord& call) {
    return std::pair(call.inputBytes + call.outputBytes, call.simulatorLines.size());
  };
  for (const harness::CaseResult& result : cases) {
    if (result.isHidden || result.calls.empty()) continue;
    if (!result.isRight()) return &result.calls.back();
    for (const harness::CallRecord& call : result.calls) {
      if (largest == nullptr || sizeOf(call) > sizeOf(*largest)) largest = &call;
    }
  }
  return largest;
}

}  // namespace

void Outcome::focusOnOneSize() {
  report::SimReport calls;
  shownCalls.clear();
  const auto show = [&](const harness::CallRecord& call) {
    report::SimReport one;
    one.addLines(call.simulatorLines);
    // Each call starts at time 0, so on one timeline a later call is moved to the end of the one before.
    double end = 0;
    for (const report::Operation& operation : calls.operations()) end = std::max(end, operation.endMilliseconds);
    for (const report::Launch& launch : one.launches()) calls.add(launch);
    for (report::Operation operation : one.operations()) {
      operation.startMilliseconds += end;
      operation.endMilliseconds += end;
      calls.add(operation);
    }
    shownCalls.push_back(call);
  };
  for (const harness::CaseResult& result : estimates) show(result.calls.back());
  if (const harness::CallRecord* call = estimates.empty() ? callToShow(cases) : nullptr) show(*call);
  simulator.replaceWork(calls);
}

}  // namespace gpulab::course
