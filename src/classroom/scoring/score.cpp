#include "classroom/scoring/score.h"

#include <algorithm>
#include <cmath>

#include "base/language/language.h"
#include "base/system/installation.h"
#include "course/bench/bench.h"

namespace gpulab::classroom {
namespace {

namespace verdict = harness::verdict;
using Cases = std::vector<harness::CaseResult>;

std::vector<const TaskResult*> runsOf(const Evidence& evidence) {
  std::vector<const TaskResult*> runs = {&evidence.simulated};
  if (evidence.unchecked) runs.push_back(&*evidence.unchecked);
  if (evidence.onGpu) runs.push_back(&*evidence.onGpu);
  return runs;
}

std::string faultIn(const Evidence& evidence) {
  for (const TaskResult* run : runsOf(evidence)) {
    if (!run->fault.empty()) return run->fault;
  }
  return "";
}

// Why no file can be scored for this lab, here and now.
std::string faultOfLab(const Rubric& rubric) {
  for (const Evidence* ours : {&rubric.solution, &rubric.starter}) {
    if (std::string fault = faultIn(*ours); !fault.empty()) return fault;
  }
  for (const TaskResult* run : runsOf(rubric.solution)) {
    if (!run->outcome.passed()) return tr("the lab's own solution fails here ({})", run->outcome.verdict);
  }
  return "";
}

void addOnce(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

std::vector<std::string> faultKindsIn(const Evidence& evidence) {
  std::vector<std::string> kinds;
  for (const TaskResult* run : runsOf(evidence)) {
    if (!run->outcome.passed()) addOnce(kinds, run->outcome.verdict);
    for (const report::Finding& finding : run->outcome.simulator.findings()) addOnce(kinds, finding.kind);
    for (const harness::CaseResult& result : run->outcome.cases) {
      if (!result.passed() && result.verdict != verdict::notRun) addOnce(kinds, result.verdict);
    }
  }
  return kinds;
}

bool hasErrorFinding(const course::Outcome& outcome) {
  return std::ranges::any_of(outcome.simulator.findings(), [](const report::Finding& finding) {
    return finding.severity == report::Severity::error && finding.kind != verdict::limit;
  });
}

// Without a finding, only the clock stopped it, and that depends on the machine.
bool ranOutOfTime(const course::Outcome& outcome) {
  return std::ranges::count(outcome.cases, verdict::hang, &harness::CaseResult::verdict) > 0 &&
         std::ranges::count(outcome.simulator.findings(), verdict::hang, &report::Finding::kind) == 0;
}

enum class Standing { wrong, right, passed };

Standing standingOf(const Evidence& evidence, size_t index) {
  auto holds = [&](const course::Outcome& outcome, auto test) {
    return index < outcome.cases.size() && test(outcome.cases[index]);
  };
  if (!holds(evidence.results(), isRight) || (evidence.onGpu && !holds(evidence.onGpu->outcome, isRight)))
    return Standing::wrong;
  return holds(evidence.simulated.outcome, std::mem_fn(&harness::CaseResult::passed)) ? Standing::passed
                                                                                      : Standing::right;
}

bool isLargeEnough(const harness::CallRecord& call, const course::Limit& limit) {
  return static_cast<double>(call.inputBytes + call.outputBytes) >= limit.fromBytes;
}

// Whether every limit was put to the test, by a large call whose result is right.
bool wereAllApplied(const std::vector<course::Limit>& limits, const Cases& cases) {
  return std::ranges::all_of(limits, [&](const course::Limit& limit) {
    return std::ranges::any_of(cases, [&](const harness::CaseResult& result) {
      return isRight(result) &&
             std::ranges::any_of(result.calls, [&](auto& call) { return isLargeEnough(call, limit); });
    });
  });
}

// Among the calls with right results. A call on which the solution breaks it too is too small to count.
std::optional<report::Finding> firstBroken(const std::vector<course::Limit>& limits, const Cases& cases,
                                           const Cases& solution) {
  for (size_t i = 0; i < std::min(cases.size(), solution.size()); ++i) {
    for (size_t call = 0; isRight(cases[i]) && call < std::min(cases[i].calls.size(), solution[i].calls.size());
         ++call) {
      for (const course::Limit& limit : limits) {
        if (!isLargeEnough(cases[i].calls[call], limit)) continue;
        std::optional<report::Finding> broken = course::brokenLimit({limit}, cases[i].calls[call]);
        if (broken && !course::brokenLimit({limit}, solution[i].calls[call])) return broken;
      }
    }
  }
  return std::nullopt;
}

// A loop on the host could dodge the guards by getting the large cases wrong. Then they apply to smaller ones.
std::optional<report::Finding> brokenGuard(const Rubric& rubric, const Cases& cases, bool allRight) {
  constexpr double smallestCall = 256;
  std::vector<course::Limit> guards = rubric.guards;
  if (!allRight && !wereAllApplied(guards, cases)) {
    for (course::Limit& guard : guards) guard.fromBytes = guard.atMost ? guard.fromBytes / 4 : smallestCall;
  }
  return firstBroken(guards, cases, rubric.solution.results().cases);
}

// Each is timed beside the lab's baseline, so the two may have run on different GPUs.
double speedShare(const Rubric& rubric, const Evidence& evidence) {
  if (!evidence.onGpu || !evidence.onGpu->outcome.passed()) return 0;
  const std::vector<course::Comparison>& theirs = evidence.onGpu->outcome.benchmarks;
  const std::vector<course::Comparison>& ours = rubric.solution.onGpu->outcome.benchmarks;
  if (theirs.empty() || theirs.size() != ours.size()) return 0;
  double product = 1;
  for (size_t i = 0; i < ours.size(); ++i) product *= theirs[i].speedRatio() / ours[i].speedRatio();
  return std::min(1.0, std::pow(product, 1.0 / static_cast<double>(ours.size())) / rubric.assignment.fullSpeed);
}

std::vector<ScorePart> partsOfCredit(const Rubric& rubric, const Evidence& evidence, double right) {
  const Weights& weights = rubric.assignment.weights;
  const Cases& cases = evidence.results().cases;
  bool isClean = !hasErrorFinding(evidence.simulated.outcome);
  bool keepsLimits = (right == 1 || wereAllApplied(rubric.lessons, cases)) &&
                     std::ranges::count(cases, verdict::limit, &harness::CaseResult::verdict) == 0;
  std::vector<ScorePart> parts;
  double allWeights = 0;
  auto add = [&](const char* name, double weight, double share) {
    if (weight > 0) parts.push_back({name, weight * share, weight});
    allWeights += weight;
  };
  add(translatable("right results"), weights.correct, right);
  add(translatable("free of findings"), weights.clean, isClean ? right : 0);
  if (!rubric.lessons.empty()) add(translatable("within the lab's limits"), weights.limits, keepsLimits ? right : 0);
  if (rubric.hasSpeed)
    add(translatable("speed"), weights.speed, isClean && right == 1 ? speedShare(rubric, evidence) : 0);
  for (ScorePart& part : parts) {
    part.earned *= rubric.assigned.points / allWeights;
    part.possible *= rubric.assigned.points / allWeights;
  }
  return parts;
}

void awardPoints(const Rubric& rubric, const Evidence& evidence, LabScore& score) {
  size_t cases = rubric.solution.simulated.outcome.cases.size(), right = 0;
  bool beatsStarter = false;
  for (size_t i = 0; i < cases; ++i) {
    Standing standing = standingOf(evidence, i);
    right += standing == Standing::wrong ? 0 : 1;
    beatsStarter = beatsStarter || standing > standingOf(rubric.starter, i);
  }
  score.points = 0;
  if (evidence.simulated.outcome.verdict == verdict::compileError) {
    score.reason = tr("It does not compile.");
  } else if (std::optional<report::Finding> broken = brokenGuard(rubric, evidence.results().cases, right == cases)) {
    score.reason = tr("Right results count only if the GPU's threads worked them out: {}.", broken->help);
    score.doubts.push_back(tr("no points, though some results are right: {}", broken->message));
    addOnce(score.faults, verdict::limit);
  } else if (!beatsStarter && !(right == cases && evidence.simulated.outcome.passed())) {
    score.reason =
        right == 0 ? tr("No case has the right results.") : tr("It passes nothing that the starter does not pass.");
  } else {
    score.parts = partsOfCredit(rubric, evidence, static_cast<double>(right) / static_cast<double>(cases));
    for (const ScorePart& part : score.parts) *score.points += part.earned;
  }
}

}  // namespace

Rubric rubricFor(const Assignment& assignment, const AssignedLab& assigned) {
  Rubric rubric{assignment, assigned};
  std::vector<course::Limit> courseLimits = course::readLimits(TomlTable::load(labsFolder() / "course.toml"), {});
  for (const course::Limit& limit : assigned.lab.limits) {
    (std::ranges::count(courseLimits, limit.name, &course::Limit::name) > 0 ? rubric.guards : rubric.lessons)
        .push_back(limit);
  }
  rubric.hasSpeed = assignment.backend != "sim" && assignment.weights.speed > 0 && course::hasBenchmark(assigned.lab);
  return rubric;
}

std::vector<ScorePart> possibleParts(const Rubric& rubric) { return partsOfCredit(rubric, {}, 0); }

bool isRight(const harness::CaseResult& result) { return result.passed() || result.verdict == verdict::limit; }

std::optional<LabScore> scoreWithoutRunning(const Answer& answer, const std::string& lab) {
  if (answer.mayBeRefused) {
    return LabScore{
        .reason = tr("A file that may hold your answer was refused. Ask your teacher whether to send it again."),
        .doubts = {tr("a refused file may hold the answer")}};
  }
  if (answer.upload.empty()) return LabScore{.points = 0, .reason = tr("No {}.cu was found among your files.", lab)};
  if (answer.isStarter) return LabScore{.points = 0, .reason = tr("It is the starter, unchanged.")};
  return std::nullopt;
}

LabScore scoreLab(const Rubric& rubric, const Evidence& evidence) {
  std::string fault = faultOfLab(rubric);
  if (fault.empty()) fault = faultIn(evidence);
  if (!fault.empty()) {
    return {.reason = tr("The grader failed, which is not your doing. It is marked for your teacher."),
            .doubts = {tr("the grader failed, so grade again when this is mended: {}", fault)},
            .isOurFault = true};
  }

  LabScore score{.faults = faultKindsIn(evidence)};
  auto got = [&](const char* kind) { return std::ranges::count(score.faults, kind) > 0; };
  for (const TaskResult* run : runsOf(evidence)) {
    for (const std::string& remark : run->remarks) addOnce(score.doubts, remark);
    if (ranOutOfTime(run->outcome)) addOnce(score.doubts, tr("it ran out of time, which counts as a wrong result"));
  }
  if (got(verdict::implausibleTime))
    score.doubts.push_back(tr("its time cannot be true, so it has no points for speed"));

  bool simulatorBuilt = evidence.simulated.outcome.verdict != verdict::compileError;
  bool gpuBuilt = evidence.onGpu ? evidence.onGpu->outcome.verdict != verdict::compileError : simulatorBuilt;
  if (got(verdict::unsupported) || (gpuBuilt && !simulatorBuilt)) {
    score.reason =
        tr("It uses something that the simulator lacks, which is no mistake. It is marked for your teacher.");
    score.doubts.push_back(tr("it uses something that the simulator lacks; its feedback shows what"));
    return score;
  }
  if (simulatorBuilt && !gpuBuilt) score.doubts.push_back(tr("it compiles for the simulator, but not for the GPU"));
  awardPoints(rubric, evidence, score);
  return score;
}

}  // namespace gpulab::classroom
