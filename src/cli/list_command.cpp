#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "course/installation.h"
#include "course/json_output.h"

namespace gpulab::cli {
namespace {

struct ListArguments {
  bool json = false;
  std::string language;
};

int list(const ListArguments& given) {
  std::vector<course::Lab> labs = course::loadCourse(course::labsFolder());
  if (given.json) {
    fmt::print("{}", course::catalogueJson(labs, given.language));
    return 0;
  }
  std::string chapter;
  for (const course::Lab& lab : labs) {
    if (std::exchange(chapter, lab.chapter) != lab.chapter) fmt::print("{}\n", chapter);
    fmt::print("  {:<20} {}\n", lab.name, lab.title.in(given.language));
  }
  return 0;
}

}  // namespace

void addListCommand(Command& gpulab) {
  auto given = std::make_shared<ListArguments>();
  Command command = gpulab.subcommand("list", "List the labs, in order");
  command.flag("--json", given->json, "Print JSON");
  addLanguageOption(command, given->language);
  command.action([given] { return list(*given); });
}

}  // namespace gpulab::cli
