#include "course/verify.h"

#include <fmt/core.h>

#include "course/mistakes.h"

namespace gpulab::course {
namespace {

constexpr size_t fewestMistakes = 3;

Target simulatorAt(int warpSize, const Target& target) {
  TargetOptions options = target.options;
  options.warpSize = warpSize;
  options.profile.clear();
  return chooseTarget(options);
}

bool says(const Outcome& outcome, const std::string& wanted) {
  std::string said = outcome.compilerMessages;
  for (const harness::CaseResult& result : outcome.cases) said += result.message;
  for (const report::Finding& finding : outcome.simulator.findings()) said += finding.message + finding.help;
  for (const std::string& note : outcome.notes) said += note;
  return said.find(wanted) != std::string::npos;
}

}  // namespace

bool verifyLab(const Lab& lab, const Target& target, const CheckOptions& options,
               const std::function<void(const Claim&)>& onClaim) {
  bool allHold = true;
  auto claim = [&](const std::string& statement, bool holds, const std::optional<Outcome>& evidence) {
    allHold = allHold && holds;
    onClaim({statement, holds, evidence});
  };
  std::vector<Mistake> mistakes = loadMistakes(lab.folder);
  claim(fmt::format("mistakes.toml has at least {} mistakes", fewestMistakes), mistakes.size() >= fewestMistakes, {});

  Outcome starter = checkLab(lab, lab.folder / "starter.cu", target, {.seed = options.seed});
  claim("starter.cu compiles and fails", starter.exitStatus() == 1 && starter.verdict != harness::verdict::compileError,
        starter);

  std::vector<Target> devices = {target};
  if (target.isSimulator() && !target.options.warpSize && target.options.profile.empty()) {
    devices = {simulatorAt(32, target), simulatorAt(64, target)};
  }
  std::vector<std::string> solutions = {"solution.cu"};
  if (exists(lab.folder / "tuned.cu")) solutions.emplace_back("tuned.cu");
  for (const std::string& name : solutions) {
    LabProgram program(lab, lab.folder / name, target, options);
    for (const Target& device : devices) {
      Outcome outcome = program.check(device);
      claim(fmt::format("{} passes{} at warp size {}, with no finding", name,
                        options.sanitize ? " under compute-sanitizer" : "", device.warpSize),
            outcome.passed() && outcome.simulator.findings().empty(), outcome);
    }
  }

  if (!target.isSimulator()) return allHold;
  ScratchFolder scratch;
  for (const Mistake& mistake : mistakes) {
    Path file = scratch.newPath("mistake.cu");
    writeFile(file, mistake.source);
    Outcome outcome = checkLab(lab, file, simulatorAt(mistake.warpSize, target), options);
    claim(
        fmt::format("{}: {}{}", mistake.name, mistake.verdict, mistake.says.empty() ? "" : ", \"" + mistake.says + '"'),
        outcome.verdict == mistake.verdict && says(outcome, mistake.says), outcome);
  }
  return allHold;
}

}  // namespace gpulab::course
