#include <memory>

#include "classroom/running/task_process.h"
#include "cli/commands/commands.h"

namespace gpulab::cli {

void addGradeTaskCommand(Command& gpulab) {
  struct Arguments {
    std::string store;
    std::vector<classroom::TaskId> ids;
  };
  auto arguments = std::make_shared<Arguments>();
  Command command = gpulab.subcommand(classroom::taskCommand, tr("Run tasks that `gpulab grade` has stored"));
  command.hide();
  command.argument("STORE", arguments->store, "");
  command.arguments("TASK", arguments->ids, "");
  command.action([=] {
    classroom::runStoredTasks(arguments->store, arguments->ids);
    return 0;
  });
}

}  // namespace gpulab::cli
