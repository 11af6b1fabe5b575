#include <memory>

#include "cli/commands/commands.h"
#include "cli/lesson_text.h"
#include "cli/workspace_notes.h"

namespace gpulab::cli {
namespace {

int reset(const std::string& name) {
  printNotes(takeInHandout());
  course::Workspace workspace = course::Workspace::here();
  course::Lab lab = course::openLabHere(name);
  std::optional<Path> backup = course::Progress(workspace, lab).reset();
  printParagraph(tr("{} is the starter again.", workspace.fileOf(lab).string()));
  if (backup) printParagraph(tr("Your work is kept in {}.", backup->string()));
  return 0;
}

}  // namespace

void addResetCommand(Command& gpulab) {
  auto lab = std::make_shared<std::string>();
  Command command = gpulab.subcommand("reset", tr("Put a lab's starter back, and keep your file as a backup"));
  command.argument("LAB", *lab, tr("The lab"));
  command.action([lab] { return reset(*lab); });
}

}  // namespace gpulab::cli
