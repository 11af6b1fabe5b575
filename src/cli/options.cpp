#include "cli/options.h"

#include <cstdlib>
#include <random>

#include "base/language/language.h"
#include "course/json_output.h"
#include "course/workspace/workspace.h"

namespace gpulab::cli {

void addTargetOptions(Command& command, course::TargetOptions& options) {
  command.choice(
      "--backend", course::backendNames, [&](const std::string& name) { options.backend = name; },
      tr("Where to run (default: a GPU that answers, else sim)"));
  command.choice(
      "--warp-size", {"32", "64"}, [&](const std::string& lanes) { options.warpSize = std::stoi(lanes); },
      tr("Simulate warps of this many lanes"));
  command.option("--device", "PROFILE", options.profile, tr("Simulate this GPU, such as h100 or mi250x"));
  command.number(
      "--max-steps", 1, 1e18, [&](double steps) { options.maxSteps = static_cast<std::uint64_t>(steps); },
      tr("Steps that a simulated block may take before it counts as hung"));
}

void addProgramOptions(Command& command, course::RunOptions& program, course::TargetOptions& target) {
  command.repeatedOption("-I", "DIR", program.includeFolders, tr("Look for headers here too"));
  command.repeatedOption("-D", "NAME[=VALUE]", program.definitions, tr("Define a macro"));
  command.repeatedOption("-l", "LIBRARY", program.libraries, tr("Link with a library"));
  command.foreignOptions([&](std::vector<std::string>& words) { program.flags = course::takeNvccFlags(words); },
                         tr("It also takes nvcc's flags, such as -O3, -arch, -std, -rdc and -Xcompiler."));
  command.choice(
      "--devices", {"1", "2", "3", "4", "5", "6", "7", "8"},
      [&](const std::string& count) { target.deviceCount = std::stoi(count); }, tr("Simulate this many GPUs"));
}

void addCaseOptions(Command& command, course::CheckOptions& options) {
  command.option("--case", "CASE", options.onlyCase,
                 tr("Run one case of the lab's test, by its number or a part of its name"));
  command.flag("--small", options.smallInputs,
               tr("Use only the test's small sizes, with round numbers, and show the arrays"));
}

void addSeedOption(Command& command, course::CheckOptions& options) {
  options.seed = std::random_device()();
  // A double holds every whole number up to 2^53, and so does a JSON reader.
  command.number(
      "--seed", 0, 9e15, [&](double seed) { options.seed = static_cast<std::uint64_t>(seed); },
      tr("Repeat the inputs of an earlier run (default: new ones)"));
}

void addCheckOptions(Command& command, course::CheckOptions& options) {
  addSeedOption(command, options);
  command.number(
      "--timeout", 0.01, 1e6, [&](double seconds) { options.timeoutSeconds = seconds; },
      tr("Seconds that one call of the function may take"));
}

void ReportOption::addTo(Command& command) {
  command.option("--report", "OUT.json", file_, tr("Also write a JSON report"));
}

void ReportOption::requireUsable() const {
  if (wanted()) course::requireReportPath(file_);
}

void ReportOption::write(const course::Outcome& outcome) const {
  if (wanted()) writeFile(file_, course::reportJson(outcome));
}

void ReportOption::write(const course::BenchResults& results) const {
  if (wanted()) writeFile(file_, course::reportJson(results));
}

void LabArguments::addTo(Command& command, const std::string& labHelp) {
  command.optionalArgument("LAB", lab, labHelp);
  command.optionalArgument("FILE", file, tr("Your file (default: the one in your workspace)"));
  addTargetOptions(command, target);
  addCheckOptions(command, check);
  report.addTo(command);
}

Path LabArguments::fileFor(const course::Lab& chosen) const {
  Path path = file.empty() ? course::studentFile(chosen) : Path(file);
  requireFile(path);
  return path;
}

}  // namespace gpulab::cli
