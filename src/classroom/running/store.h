// The folder that a runner shares with its task processes.
// Files are written atomically, so a crash leaves none partial.
//
//   waiting/ID/task.json, files/   a task, until it has ended
//   results/ID.jsonl
//   faults/ID.txt                  why the last try gave no result
//   slurm/                         a job array's script, list and logs
#pragma once

#include <optional>
#include <string>

#include "classroom/running/formats.h"

namespace gpulab::classroom {

class TaskStore {
 public:
  explicit TaskStore(const Path& folder);

  const Path& folder() const { return folder_; }

  Path filesOf(const TaskId& id) const { return waiting(id) / "files"; }
  void saveTask(const TaskId& id, const StoredTask& task) const;
  std::optional<StoredTask> loadTask(const TaskId& id) const;
  void dropTask(const TaskId& id) const;

  void saveResult(const TaskId& id, const std::string& text) const;
  bool hasResult(const TaskId& id) const { return exists(resultFile(id)); }
  std::optional<TaskResult> loadResult(const TaskId& id) const;

  void saveFault(const TaskId& id, const std::string& cause) const;
  bool hasFault(const TaskId& id) const { return exists(faultFile(id)); }
  std::string loadFault(const TaskId& id) const { return readFile(faultFile(id)); }

  // Removes the task's stored result and fault, so that it runs again.
  void forgetAnswer(const TaskId& id) const;

 private:
  Path waiting(const TaskId& id) const { return folder_ / "waiting" / id; }
  Path resultFile(const TaskId& id) const { return folder_ / "results" / (id + ".jsonl"); }
  Path faultFile(const TaskId& id) const { return folder_ / "faults" / (id + ".txt"); }

  Path folder_;
};

}  // namespace gpulab::classroom
