#include "classroom/packing/assign.h"

#include <memory>

#include "base/system/error.h"
#include "cli/commands/commands.h"
#include "cli/lesson_text.h"

namespace gpulab::cli {
namespace {

struct AssignArguments {
  std::string assignment, out;
};

int assignLabs(const AssignArguments& given) {
  if (given.out.empty()) throw Error(tr("say where the two zips go, with --out DIR"));
  classroom::Assignment assignment = classroom::loadAssignment(given.assignment);
  classroom::Assigned assigned = classroom::assign(assignment, given.out);
  for (const std::string& warning : assigned.warnings) printParagraph(tr("warning: {}", warning));
  fmt::print("{}\n", tr("Give {} to your students.", assigned.handout.string()));
  fmt::print("{}\n", tr("For Gradescope, upload {}. Keep it from students: it has the solutions and the seed.",
                        assigned.autograder.string()));
  for (const auto& [lab, points, hiddenTest] : assignment.labs) {
    if (!lab.isOutside) continue;
    fmt::print("{}\n", tr("Your own lab was packed unchecked; prove it with `gpulab verify {}`.", lab.folder.string()));
  }
  return 0;
}

}  // namespace

void addAssignCommand(Command& gpulab) {
  auto given = std::make_shared<AssignArguments>();
  Command command = gpulab.subcommand("assign", tr("Write an assignment's handout and its Gradescope autograder"));
  command.argument("ASSIGNMENT", given->assignment, tr("The assignment's .toml file"));
  command.option("--out", "DIR", given->out, tr("Where handout.zip and gradescope.zip go"));
  command.action([given] { return assignLabs(*given); });
}

}  // namespace gpulab::cli
