#include "course/authoring/new_lab.h"

#include <memory>

#include "cli/commands/commands.h"
#include "cli/lesson_text.h"

namespace gpulab::cli {
namespace {

struct NewLabArguments {
  std::string folder;
  std::string original;
};

int newLab(const NewLabArguments& given) {
  course::copyAsNewLab(given.original.empty() ? course::templateLab() : course::openLab(given.original), given.folder);
  printParagraph(
      tr("{} is a whole lab already. Change lab.h, test.cpp and solution.cu first; then starter.cu, "
         "mistakes.toml, lab.toml and the handouts.",
         given.folder));
  if (!given.original.empty()) {
    printParagraph(tr("The solution of {} is public, and passes this copy until you change what it must compute.",
                      given.original));
  }
  printParagraph(tr("`gpulab verify` on the folder proves the lab, and an assignment can name the folder in `labs`."));
  return 0;
}

}  // namespace

void addNewLabCommand(Command& gpulab) {
  auto given = std::make_shared<NewLabArguments>();
  Command command = gpulab.subcommand("new-lab", tr("Begin a lab of your own, in any folder"));
  command.argument("DIR", given->folder, tr("A new folder, whose name is the lab's"));
  command.option("--from", "LAB", given->original, tr("Begin with a copy of this lab"));
  command.action([given] { return newLab(*given); });
}

}  // namespace gpulab::cli
