#include "course/check/run.h"

#include <algorithm>

#include "course/toolchain/compiler.h"

namespace gpulab::course {
namespace {

std::optional<Path> build(Compiler& compiler, const Target& target, const RunOptions& options) {
  std::vector<std::string> flags, linkFlags;
  for (const std::string& folder : options.includeFolders) flags.insert(flags.end(), {"-I", asArgument(folder)});
  for (const std::string& definition : options.definitions) flags.insert(flags.end(), {"-D", definition});
  if (options.counters > 0 && target.isSimulator()) flags.emplace_back("--counters");
  if (options.askPtxas && target.isSimulator()) flags.emplace_back("--ptxas");
  linkFlags.reserve(options.libraries.size());
  for (const std::string& library : options.libraries) linkFlags.push_back("-l" + library);

  std::vector<Path> objects;
  for (const std::string& file : options.files) {
    std::optional<Path> object = compiler.compile(file, flags);
    if (!object) return std::nullopt;
    objects.push_back(*object);
  }
  return compiler.link(objects, linkFlags);
}

std::string verdictOf(const Outcome& outcome) {
  const auto& findings = outcome.simulator.findings();
  auto error = std::ranges::find(findings, report::Severity::error, &report::Finding::severity);
  if (error != findings.end()) return error->kind;
  if (outcome.programExit->succeeded()) return harness::verdict::passed;
  return outcome.programExit->signal != 0 ? harness::verdict::crash : harness::verdict::failed;
}

}  // namespace

Outcome runProgram(const Target& target, const RunOptions& options) {
  for (const std::string& file : options.files) requireFile(file);
  ScratchFolder scratch;
  Compiler compiler(target, scratch);
  std::optional<Path> program = build(compiler, target, options);
  Outcome outcome{.target = target, .compilerMessages = compiler.takeMessages()};
  if (options.onCompiled) options.onCompiled(outcome.compilerMessages);
  if (!program) {
    compiler.explainFailure(outcome);
    return outcome;
  }

  Path simulatorReport = scratch.newPath("simulator.jsonl");
  std::vector<std::string> command = options.arguments;
  command.insert(command.begin(), *program);
  outcome.programExit =
      runProcess(
          {.command = command, .environment = target.environment(simulatorReport, options.counters), .attached = true})
          .exit;
  outcome.simulator.read(simulatorReport);
  outcome.verdict = verdictOf(outcome);
  return outcome;
}

}  // namespace gpulab::course
