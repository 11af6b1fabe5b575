#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"
#include "course/installation.h"
#include "course/workspace.h"

namespace gpulab::cli {
namespace {

int check(const LabArguments& given) {
  std::vector<course::Lab> labs = course::loadCourse(course::labsFolder());
  labs = given.lab.empty() ? course::labsAtHand(labs) : std::vector{course::findLab(labs, given.lab)};
  given.report.requireUsable();
  std::optional<course::Target> target;
  for (const course::Lab& lab : labs) {
    course::Path file = given.fileFor(lab);
    if (!target) target = course::chooseTarget(given.target);
    printHeading(file, *target);
    course::Outcome outcome = course::checkLab(lab, file, *target, given.check);
    printLabOutcome(outcome);
    given.report.write(outcome);
    if (!outcome.passed()) return outcome.exitStatus();
  }
  return 0;
}

}  // namespace

void addCheckCommand(Command& gpulab) {
  auto given = std::make_shared<LabArguments>();
  Command command = gpulab.subcommand("check", "Check your file for a lab");
  given->addTo(command, true);
  command.flag("--sanitize", given->check.sanitize, "On an NVIDIA GPU, also run under compute-sanitizer");
  command.action([given] { return check(*given); });
}

}  // namespace gpulab::cli
