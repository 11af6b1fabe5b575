#include "harness/test/provoke.h"

#include "base/utility/split_lines.h"
#include "harness/judge/exchange.h"
#include "harness/test/compare.h"
#include "schema/sim_report.h"

namespace gpulab::harness {
namespace {

// The simulator reports an invalid address as a host pointer if it is far from every device buffer.
bool isFindingOf(Failure failure, report::FindingKind kind) {
  if (failure == Failure::launch) return kind == report::FindingKind::invalidLaunch;
  return failure == Failure::kernel &&
         (kind == report::FindingKind::outOfBounds || kind == report::FindingKind::hostPointerOnDevice);
}

}  // namespace

bool provoke(Failure failure) {
  Session& session = Session::current();
  if (session.job().sanitized) {
    leaveUnchecked(
        phrase("the calls that fail on purpose were left out under compute-sanitizer, which reports each one"));
    return false;
  }
  if (failure == Failure::kernel && !session.job().survivesKernelFault) {
    leaveUnchecked(
        phrase("a kernel's fault was not tried on this GPU, because ROCm before version 7 ends the process"));
    return false;
  }
  session.provoked = failure;
  return true;
}

bool removeExpectedFailure(Failure failure, Answer& answer) {
  std::string others;
  bool found = false;
  for (std::string_view line : splitLines(answer.simulatorLines)) {
    std::string whole = std::string(line) + '\n';
    report::SimReport parsed;
    parsed.addLines(whole);
    if (!parsed.findings().empty() && isFindingOf(failure, parsed.findings()[0].kind)) {
      found = true;
    } else {
      others += whole;
    }
  }
  answer.simulatorLines = others;

  if (answer.verdict == Verdict::gpuError && failure == Failure::kernel) {
    answer.verdict = Verdict::passed;  // The worker got the same sticky error, and has exited.
  } else if (answer.verdict == Verdict::gpuError) {
    answer.message += "\n" + phrase(
                                 "this call is meant to fail, but the function left the error behind for the next "
                                 "caller to find; gpuGetLastError() returns it and clears it");
  }
  return found || failure == Failure::allocation;
}

}  // namespace gpulab::harness
