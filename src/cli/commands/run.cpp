#include "course/check/run.h"

#include <fmt/core.h>

#include "base/language/language.h"
#include "cli/commands/commands.h"
#include "cli/finding_printer.h"
#include "cli/html_option.h"
#include "cli/options.h"

namespace gpulab::cli {
namespace {

struct RunArguments {
  course::RunOptions program;
  course::TargetOptions target;
  ReportOption report;
  HtmlOption html;
};

int run(RunArguments given, const std::vector<std::string>& programArguments) {
  given.report.requireUsable();
  given.program.arguments = programArguments;
  given.program.counters = given.report.wanted() ? 1 : 0;
  given.html.prepare(given.target, given.program.counters);
  FindingPrinter findings;
  findings.attachTo(given.program);
  course::Outcome outcome = course::runProgram(course::chooseTarget(given.target), given.program);
  findings.finish(outcome);
  given.report.write(outcome);
  given.html.write(outcome, given.program.files.front());
  return outcome.exitStatus();
}

}  // namespace

void addRunCommand(Command& gpulab) {
  auto given = std::make_shared<RunArguments>();
  Command command =
      gpulab.subcommand("run", tr("Compile and run any CUDA, HIP or gpu* program; its arguments follow --"));
  command.arguments("FILE", given->program.files, tr("The source files"));
  addProgramOptions(command, given->program, given->target);
  addTargetOptions(command, given->target);
  command.flag("--no-checks", given->target.noChecks, tr("Simulate faster, without looking for races or unset values"));
  given->report.addTo(command);
  given->html.addTo(command);
  command.action([given, &words = command.programArguments()] { return run(*given, words); });
}

}  // namespace gpulab::cli
