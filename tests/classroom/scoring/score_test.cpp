// Scoring cases that real programs would need a GPU or a broken machine to produce. grade_test.cpp has the others.
#include "classroom/scoring/score.h"

#include "classroom/class_files.h"
#include "classroom/output/feedback.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

TaskResult runWith(const std::vector<std::string>& verdicts, double speedRatio = 0) {
  TaskResult run;
  for (const std::string& verdict : verdicts) run.outcome.add({.verdict = report::verdictNamed(verdict).value()});
  if (speedRatio > 0)
    run.outcome.benchmarks.push_back({.name = "large", .measured = {}, .baseline = {}, .wholeSpeedRatio = speedRatio});
  return run;
}

struct GpuLab {
  Desk desk;
  Assignment week = weekWith(
      "backend = \"cuda\"\n[points]\ntranspose = 120\n[weights]\ncorrect = 60\nclean = 20\nlimits = 20\nspeed = 20\n");
  Rubric rubric = rubricFor(week, week.labs[1]);
  TaskResult passing = runWith({"passed", "passed"}), failing = runWith({"wrong-output", "wrong-output"});

  GpuLab() {
    rubric.starter = {failing, {}, failing};
    rubric.solution = {passing, {}, runWith({"passed", "passed", "passed"}, 0.5)};
  }

  LabScore onGpu(const TaskResult& run) const { return scoreLab(rubric, {passing, {}, run}); }
};

}  // namespace

TEST_CASE_FIXTURE(GpuLab, "speed is measured against the lab's solution") {
  CHECK(onGpu(runWith({"passed", "passed", "passed"}, 0.9)).points == 120);
  CHECK(onGpu(runWith({"passed", "passed", "passed"}, 0.4)).points == 120);
  CHECK(onGpu(runWith({"passed", "passed", "passed"}, 0.1)).points == 105);
  LabScore patched = onGpu(runWith({"passed", "passed", "implausible-time"}));
  CHECK(patched.points == 100);
  CHECK_CONTAINS(patched.doubts.at(0), "cannot be true");
  CHECK(onGpu(runWith({"passed", "wrong-output"})).points == 60);
}

TEST_CASE_FIXTURE(GpuLab, "a fault of ours or of the machine is never a zero") {
  LabScore lost = onGpu({.fault = "the device is gone"});
  CHECK(!lost.points);
  CHECK(lost.isOurFault);
  CHECK_CONTAINS(lost.doubts.at(0), "the device is gone");
  CHECK(!scoreLab(rubric, {runWith({"passed", "unsupported"}), {}, passing}).points);
  CHECK(!scoreLab(rubric, {runWith({"compile-error"}), {}, passing}).points);

  rubric.solution.onGpu = failing;
  CHECK(!onGpu(failing).points);
}

TEST_CASE_FIXTURE(GpuLab, "a forged finding quotes nothing but the student's own files") {
  Desk::write("answer/transpose.cu", "their own line\n");
  Evidence forged{failing};
  for (const Path& file :
       {Path("transpose.cu"), Path("week.toml"), absolute(Path("week.toml")), Path("answer/../week.toml")}) {
    forged.simulated.outcome.simulator.add(
        gpulab::report::Finding{.kind = FindingKind::race, .locations = {{file, 1}}});
  }
  std::string feedback = labFeedback(week.labs[1], {"transpose.cu", "answer"}, scoreLab(rubric, forged), &forged);
  CHECK_CONTAINS(feedback, "their own line");
  CHECK(feedback.find("Week 3") == std::string::npos);
}
