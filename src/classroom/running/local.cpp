#include "classroom/running/local.h"

#include <sched.h>

#include <fstream>
#include <list>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "classroom/running/task_process.h"

namespace gpulab::classroom {
namespace {

std::size_t usableCores() {
  cpu_set_t allowed;
  std::size_t cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  // A container may see many cores but have a CPU quota for only a few. Without a quota, the first word is "max".
  std::size_t quota = 0, period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)
    cores = std::min(cores, (quota + period - 1) / period);
  return std::max<std::size_t>(cores, 1);
}

struct RunningTask {
  RunningTask(const TaskStore& store, const TaskId& id, const Path& temporaryFolder)
      : id(id),
        process({.command = {prefix() / "bin/gpulab", taskCommand, store.folder(), id},
                 .environment = {{"TMPDIR", temporaryFolder}, {"NO_COLOR", "1"}}}) {}

  TaskId id;
  Process process;
};

// A task's process exits with 2 if this machine can run no task at all.
void noteEnding(const TaskStore& store, RunningTask& task, const Exit& exit) {
  if (store.hasResult(task.id) || store.hasFault(task.id)) return;
  if (exit.status != 2) return store.saveFault(task.id, tr("gpulab's own process for this task {}", exit.describe()));
  std::string said = task.process.takeErrors();
  said.erase(0, said.find(' ') + 1);  // Removes the prefix "gpulab: ".
  throw Error(tr("{}What was graded so far is kept, and the same command goes on from there.", said));
}

}  // namespace

void runLocally(const TaskStore& store, const std::vector<TaskId>& ids, int jobs,
                const std::function<void(const TaskId&)>& onEnded) {
  constexpr int pauseMicroseconds = 10'000;
  // A task that is killed leaves its temporary files, so keep them where they will be removed.
  ScratchFolder temporary;
  // The sandbox users must be able to traverse this folder.
  permissions(temporary.path(), std::filesystem::perms{0711});

  std::size_t atOnce = jobs > 0 ? jobs : usableCores();
  std::list<RunningTask> running;
  for (auto next = ids.begin(); next != ids.end() || !running.empty();) {
    while (next != ids.end() && running.size() < atOnce) running.emplace_back(store, *next++, temporary.path());
    usleep(pauseMicroseconds);
    running.remove_if([&](RunningTask& task) {
      std::optional<Exit> exit = task.process.wait(Clock::now());
      if (!exit) return false;
      noteEnding(store, task, *exit);
      onEnded(task.id);
      return true;
    });
  }
}

}  // namespace gpulab::classroom
