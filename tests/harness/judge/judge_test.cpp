// The judge and both workers, on the fixture lab.
#include "base/system/files.h"
#include "harness/protocol/job.h"
#include "support/checks.h"

namespace {

using namespace gpulab;
using namespace gpulab::harness;

std::vector<CaseResult> judgeFixture(const std::string& fault, bool benchmark = false, bool compareOutputs = true) {
  gpulab::ScratchFolder scratch;
  std::string worker = FIXTURE_FOLDER "/" + testedBackend() + (benchmark ? "-bench" : "-check");
  // The judge does not get the simulator's findings here, so that we test the judge's own checks.
  Job job{.worker = {worker},
          .environment = {{"FAULT", fault}, {"GPULAB_SIM_REPORT", scratch.newPath("findings")}},
          .seed = 1,
          .timeoutSeconds = 60,
          .benchmark = benchmark,
          .compareOutputs = compareOutputs,
          .flushBytes = 4096};
  gpulab::writeFile(scratch.path() / "job", toJsonText(job));
  Results results = parseResults(runProcess({.command = {FIXTURE_FOLDER "/judge", scratch.path() / "job"}}).output);
  REQUIRE(results.fault == "");
  REQUIRE(results.cases.size() == (benchmark ? 1 : 2));
  return results.cases;
}

void checkFault(const std::string& fault, Verdict verdict, const std::string& message) {
  CAPTURE(fault);
  CaseResult result = judgeFixture(fault)[0];
  CHECK(result.verdict == verdict);
  CHECK_CONTAINS(result.message, message);
  CHECK(result.call.text() == "accumulate(3, x, y, staged, n = 100)");
}

}  // namespace

TEST_SUITE("device") {
  TEST_CASE("a right answer passes, and its call is recorded") {
    std::vector<CaseResult> cases = judgeFixture("");
    for (const CaseResult& result : cases) CHECK_MESSAGE(result.passed(), result.message);
    CHECK(cases[0].calls.at(0).inputBytes == 800);
    CHECK(cases[0].calls.at(0).outputBytes == 400);
  }

  TEST_CASE("each fault gets its verdict and its cause") {
    checkFault("overrun", Verdict::outOfBounds, "past the end of `y`: to element 102, but it has 100");
    checkFault("underrun", Verdict::outOfBounds, "before the start of `staged`: to element -1");
    checkFault("copied guard", Verdict::outOfBounds, "past the end of `y`: to element 100");
    checkFault("changed input", Verdict::inputChanged, "x[2] was changed");
    checkFault("wrong return", Verdict::wrongOutput, "101 == 100");
    checkFault("ignored launch error", Verdict::gpuError, "a launch or a runtime call failed");
    checkFault("shrinks shared memory", Verdict::crash, "Bus error");
  }

  TEST_CASE("the case after a crash gets a new worker") {
    std::vector<CaseResult> cases = judgeFixture("first crashes");
    CHECK(cases[0].verdict == Verdict::crash);
    CHECK(cases[1].passed());
  }

  TEST_CASE("a benchmark times many runs, and checks some") {
    CaseResult result = judgeFixture("", true)[0];
    CHECK_MESSAGE(result.passed(), result.message);
    CHECK(result.timing.verifiedRuns == 5);
    CHECK(result.timing.milliseconds.size() >= 20);
    CHECK(result.timing.wallMilliseconds.size() == result.timing.milliseconds.size());
    CHECK(result.timing.flops == 10000);
  }

  TEST_CASE("a baseline that gives no answer is timed all the same") {
    CaseResult result = judgeFixture("cached answer", true, false)[0];
    CHECK_MESSAGE(result.passed(), result.message);
    CHECK(result.timing.milliseconds.size() >= 20);
  }

  TEST_CASE("an answer kept from an earlier run fails a benchmark") {
    CaseResult result = judgeFixture("cached answer", true)[0];
    CHECK(result.verdict == Verdict::wrongOutput);
    CHECK_CONTAINS(result.message, "of 4096 sampled elements are wrong");
  }
}
