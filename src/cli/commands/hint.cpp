#include <memory>

#include "cli/commands/commands.h"
#include "cli/lesson_text.h"
#include "cli/workspace_notes.h"

namespace gpulab::cli {
namespace {

struct HintArguments {
  std::string lab;
  std::optional<size_t> level;
};

int hint(const HintArguments& given) {
  printNotes(takeInHandout());
  course::Lab lab = given.lab.empty() ? labAtHand(course::Workspace::here()) : course::openLabHere(given.lab);
  if (size_t remaining = printHints(lab, given.level)) {
    printParagraph(tr("For more: gpulab hint {} --level {}", lab.name, lab.hints.size() - remaining + 1));
  }
  return 0;
}

}  // namespace

void addHintCommand(Command& gpulab) {
  auto given = std::make_shared<HintArguments>();
  Command command = gpulab.subcommand("hint", tr("Show a lab's hints, which reveal more and more"));
  command.optionalArgument("LAB", given->lab,
                           tr("The lab (default: this folder's, else the first that has not passed)"));
  command.number(
      "--level", 1, 99, [given](double level) { given->level = static_cast<size_t>(level); },
      tr("How many (default: one more than you have seen)"));
  command.action([given] { return hint(*given); });
}

}  // namespace gpulab::cli
