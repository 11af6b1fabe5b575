#include "cli/finding_printer.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/language/language.h"
#include "cli/print.h"
#include "report/text/finding_text.h"

namespace gpulab::cli {

void FindingPrinter::attachTo(course::RunOptions& program) {
  program.onCompiled = printCompilerMessages;
  program.onReport = [this](const report::SimReport& report) { printNew(report); };
}

std::vector<report::Finding> FindingPrinter::takeUnseen(const std::vector<report::Finding>& findings,
                                                        std::size_t most) {
  std::vector<report::Finding> unseen;
  for (const report::Finding& finding : report::errorsFirst(findings)) {
    if (seen_.size() < most && seen_.emplace(finding.severity, identityOf(finding)).second) unseen.push_back(finding);
  }
  return unseen;
}

// Beyond the first few, findings wait for the end, where they are counted.
void FindingPrinter::printNew(const report::SimReport& report) {
  for (const auto* findings : {&report.findings(), &report.previews()}) {
    const std::vector<report::Finding> unseen = takeUnseen(*findings, report::mostFindingsShown);
    if (!unseen.empty() && isatty(STDERR_FILENO) != 0)
      fmt::print(stderr, "\033[K");  // This erases the simulator's progress line.
    printFindings(unseen, report);
  }
}

void FindingPrinter::finish(const course::Outcome& outcome) {
  printFindings(takeUnseen(outcome.simulator.findings(), SIZE_MAX), outcome.simulator);
  if (outcome.programExit && !outcome.programExit->succeeded()) {
    fmt::print(stderr, "gpulab: {}\n", tr("the program {}", outcome.programExit->describe()));
  }
}

}  // namespace gpulab::cli
