#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"
#include "course/bench.h"
#include "course/installation.h"

namespace gpulab::cli {
namespace {

int bench(const LabArguments& given) {
  course::Lab lab = course::findLab(course::loadCourse(course::labsFolder()), given.lab);
  course::Path file = given.fileFor(lab);
  given.report.requireUsable();
  course::Target target = course::chooseTarget(given.target);
  course::Outcome outcome = course::benchLab(lab, file, target, given.check);
  printHeading(file, target);
  printLabOutcome(outcome);
  given.report.write(outcome);
  return outcome.exitStatus();
}

}  // namespace

void addBenchCommand(Command& gpulab) {
  auto given = std::make_shared<LabArguments>();
  Command command = gpulab.subcommand("bench", "Time your file beside the lab's baseline, on a GPU");
  given->addTo(command, false);
  command.action([given] { return bench(*given); });
}

}  // namespace gpulab::cli
