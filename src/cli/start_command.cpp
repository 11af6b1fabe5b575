#include <fmt/core.h>

#include <memory>

#include "cli/commands.h"
#include "course/installation.h"
#include "course/workspace.h"
#include "report/wording.h"

namespace gpulab::cli {
namespace {

int start(const course::Path& folder) {
  std::vector<std::string> added = course::startWorkspace(folder, course::loadCourse(course::labsFolder()));
  if (added.empty()) {
    fmt::print("{} already has every lab, and your files are as you left them.\n", folder.string());
  } else {
    fmt::print("Added {} to {}.\nGo to {}, read README.md (or README.zh-CN.md), edit {}.cu, and run `gpulab check`.\n",
               report::counted(added.size(), "lab"), folder.string(), (folder / added[0]).string(), added[0]);
  }
  return 0;
}

}  // namespace

void addStartCommand(Command& gpulab) {
  auto folder = std::make_shared<std::string>();
  Command command =
      gpulab.subcommand("start", "Make a workspace with the starters and handouts, or add new labs to it");
  command.argument("DIR", *folder, "The workspace; nothing in it is replaced");
  command.action([folder] { return start(*folder); });
}

}  // namespace gpulab::cli
