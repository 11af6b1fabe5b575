#include "cli/commands.h"
#include "cli/html_option.h"
#include "cli/options.h"
#include "cli/png_option.h"
#include "cli/print.h"
#include "course/installation.h"
#include "course/workspace.h"

namespace gpulab::cli {
namespace {

int check(LabArguments given, const HtmlOption& html, const PngOption& png) {
  std::vector<course::Lab> labs = course::loadCourse(course::labsFolder());
  labs = given.lab.empty() ? course::labsAtHand(labs) : std::vector{course::findLab(labs, given.lab)};
  given.report.requireUsable();
  if (given.report.wanted()) given.check.counters = 1;
  html.prepare(given.target, given.check.counters);
  png.prepare(labs, given.check);
  std::optional<course::Target> target;
  for (const course::Lab& lab : labs) {
    course::Path file = given.fileFor(lab);
    if (!target) target = course::chooseTarget(given.target);
    printHeading(file, *target);
    course::Outcome outcome = course::checkLab(lab, file, *target, given.check);
    printLabOutcome(outcome);
    given.report.write(outcome);
    html.write(outcome, lab.name);
    png.write(outcome);
    if (!outcome.passed()) return outcome.exitStatus();
  }
  return 0;
}

}  // namespace

void addCheckCommand(Command& gpulab) {
  auto given = std::make_shared<LabArguments>();
  Command command = gpulab.subcommand("check", "Check your file for a lab");
  given->addTo(command, tr("The lab (default: this folder's, else each in turn until one fails)"));
  command.flag("--sanitize", given->check.sanitize, "On an NVIDIA GPU, also run under compute-sanitizer");
  auto html = std::make_shared<HtmlOption>();
  html->addTo(command);
  auto png = std::make_shared<PngOption>();
  png->addTo(command);
  command.action([given, html, png] { return check(*given, *html, *png); });
}

}  // namespace gpulab::cli
