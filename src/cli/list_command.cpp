#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "course/installation.h"
#include "course/json_output.h"

namespace gpulab::cli {
namespace {

struct ListArguments {
  bool json = false;
};

int list(const ListArguments& given) {
  std::vector<course::Lab> labs = course::loadCourse(course::labsFolder());
  if (given.json) {
    fmt::print("{}", course::catalogueJson(labs, language()));
    return 0;
  }
  std::string chapter;
  for (const course::Lab& lab : labs) {
    if (std::exchange(chapter, lab.chapter.en) != lab.chapter.en) fmt::print("{}\n", lab.chapter.in(language()));
    fmt::print("  {:<20} {}\n", lab.name, lab.title.in(language()));
  }
  return 0;
}

}  // namespace

void addListCommand(Command& gpulab) {
  auto given = std::make_shared<ListArguments>();
  Command command = gpulab.subcommand("list", "List the labs, in order");
  command.flag("--json", given->json, "Print JSON");
  command.action([given] { return list(*given); });
}

}  // namespace gpulab::cli
