#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "course/installation.h"
#include "report/palette.h"
#include "report/wording.h"

namespace gpulab::cli {
namespace {

struct HintArguments {
  std::string lab;
  size_t level = 1;
};

int hint(const HintArguments& given) {
  course::Lab lab = course::findLab(course::loadCourse(course::labsFolder()), given.lab);
  for (size_t i = 0; i < std::min(given.level, lab.hints.size()); ++i) {
    std::string text = fmt::format("{}/{}: {}", i + 1, lab.hints.size(), lab.hints[i].in(language()));
    for (const std::string& line : report::wrapped(text, report::terminalWidth)) fmt::print("{}\n", line);
  }
  if (lab.hints.empty()) fmt::print("{} has no hints.\n", lab.name);
  if (given.level < lab.hints.size()) fmt::print("For more: gpulab hint {} --level {}\n", lab.name, given.level + 1);
  return 0;
}

}  // namespace

void addHintCommand(Command& gpulab) {
  auto given = std::make_shared<HintArguments>();
  Command command = gpulab.subcommand("hint", "Show a lab's hints, which reveal more and more");
  command.argument("LAB", given->lab, "The lab");
  command.number(
      "--level", 1, 99, [given](double level) { given->level = static_cast<size_t>(level); }, "How many (default: 1)");
  command.action([given] { return hint(*given); });
}

}  // namespace gpulab::cli
