// Runs tasks in the sandbox, here or on a Slurm cluster, and keeps their results in a folder.
//
//   TaskRunner runner(out / ".tasks", options);
//   TaskId id = runner.add(task);  // For each task.
//   runner.run();
//   TaskResult result = runner.result(id);
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "classroom/running/task.h"
#include "sandbox/settings.h"

namespace gpulab::classroom {

struct SlurmOptions {
  bool enabled = false;
  std::vector<std::string> flags{};  // For sbatch, unchanged.
  int throttle = 8;                  // How many of the array's jobs run at once.
  double pollSeconds = 10;
};

struct RunnerOptions {
  sandbox::SandboxSettings sandbox{};
  int jobs = 0;  // How many tasks run at once on this machine. Zero means one for each core.
  SlurmOptions slurm{};
  std::function<void(std::size_t done, std::size_t total)> onProgress{};
  std::function<void(const std::string&)> onNews{};  // Such as the sandbox's mode, or a Slurm job's number.
};

// Counts the distinct tasks that were added since the last run.
struct RunSummary {
  std::size_t ran = 0;
  std::size_t reused = 0;  // An earlier run had the result.
  std::size_t faults = 0;  // Of those that ran.
};

class TaskRunner {
 public:
  // Makes the folder and locks it. Throws Error if another runner has it.
  TaskRunner(const Path& folder, RunnerOptions options);
  ~TaskRunner();

  // The name and the features of the GPU that tasks will run on. Throws Error if there is none.
  course::Target gpuOf(const std::string& backend);

  // Copies the task's files, so the caller may delete the folder at once. Equal tasks get the same ID and run once.
  TaskId add(const Task& task);

  // Runs what was added and has no result yet; it may be called again after more are added. Throws Error if there is
  // no sandbox or device, or if the disk is full: what was finished is kept for the next run.
  RunSummary run();

  TaskResult result(const TaskId& id) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpulab::classroom
