#include "classroom/gradescope/autograde.h"

#include <memory>

#include "base/text/unicode.h"
#include "cli/commands/commands.h"
#include "cli/runner_options.h"

namespace gpulab::cli {

void addAutogradeCommand(Command& gpulab) {
  struct Arguments {
    std::string assignment, root;
    bool prepare = false;
    classroom::RunnerOptions runner;
  };
  auto given = std::make_shared<Arguments>();
  Command command = gpulab.subcommand("autograde", tr("Grade one submission on Gradescope"));
  command.hide();
  command.argument("ASSIGNMENT", given->assignment, "");
  command.argument("ROOT", given->root, "");
  command.flag("--prepare", given->prepare, "");
  addRunnerOptions(command, given->runner);
  command.action([given] {
    auto run = given->prepare ? classroom::prepareAutograder : classroom::autograde;
    std::vector<std::string> doubts = run(classroom::loadAssignment(given->assignment), given->root, given->runner);
    if (!doubts.empty()) fmt::print("{}\n", tr("Needs a look:"));
    for (const std::string& doubt : doubts) fmt::print("  {}\n", printable(doubt));
    return 0;
  });
}

}  // namespace gpulab::cli
