#include "course/check/run.h"

#include <algorithm>

#include "course/toolchain/compiler.h"
#include "schema/program_clocks.h"

namespace gpulab::course {
namespace {

std::optional<Path> build(Compiler& compiler, const RunOptions& options, bool optimizes) {
  std::vector<std::string> linkFlags;
  linkFlags.reserve(options.libraries.size());
  for (const std::string& library : options.libraries) linkFlags.push_back("-l" + library);

  std::vector<Path> objects;
  for (const std::string& file : options.files) {
    std::optional<Path> object =
        compiler.compile({.source = file,
                          .includeFolders = {options.includeFolders.begin(), options.includeFolders.end()},
                          .definitions = options.definitions,
                          .counters = optimizes,
                          .ptxas = options.askPtxas});
    if (!object) return std::nullopt;
    objects.push_back(*object);
  }
  return compiler.link(objects, linkFlags);
}

Verdict verdictOf(const Outcome& outcome) {
  const auto& findings = outcome.simulator.findings();
  auto error = std::ranges::find(findings, report::Severity::error, &report::Finding::severity);
  if (error != findings.end()) return verdictOf(error->kind);
  if (outcome.programExit->succeeded()) return Verdict::passed;
  return outcome.programExit->signal != 0 ? Verdict::crash : Verdict::failed;
}

}  // namespace

Outcome runProgram(const Target& target, const RunOptions& options) {
  for (const std::string& file : options.files) requireFile(file);
  ScratchFolder scratch;
  Compiler compiler(target, scratch);
  std::optional<Path> program = build(compiler, options, options.counters > 0);
  // Times come from the optimised build, and only the linked program shows whether it asks for any.
  if (program && target.isSimulator() && options.counters == 0 && report::asksForTimes(readFile(*program))) {
    compiler.takeMessages();
    program = build(compiler, options, true);
  }
  Outcome outcome{.target = target, .compilerMessages = compiler.takeMessages()};
  if (options.onCompiled) options.onCompiled(outcome.compilerMessages.text());
  if (!program) {
    outcome.markAsNotBuilt(compiler.unsupported());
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
