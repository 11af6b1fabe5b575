#include "classroom/running/store.h"

namespace gpulab::classroom {
namespace fs = std::filesystem;

TaskStore::TaskStore(const fs::path& folder) : folder_(fs::weakly_canonical(fs::absolute(folder))) {}

void TaskStore::saveTask(const TaskId& id, const StoredTask& task) const {
  makeFolder(waiting(id));
  writeFile(waiting(id) / "task.json", taskText(task));
}

std::optional<StoredTask> TaskStore::loadTask(const TaskId& id) const {
  fs::path file = waiting(id) / "task.json";
  return exists(file) ? parseTask(readFile(file)) : std::nullopt;
}

void TaskStore::dropTask(const TaskId& id) const {
  std::error_code ignored;
  remove_all(waiting(id), ignored);
}

void TaskStore::saveResult(const TaskId& id, const std::string& text) const {
  makeFolder(resultFile(id).parent_path());
  writeFile(resultFile(id), text);
}

std::optional<TaskResult> TaskStore::loadResult(const TaskId& id) const {
  return hasResult(id) ? parseResult(readFile(resultFile(id))) : std::nullopt;
}

void TaskStore::saveFault(const TaskId& id, const std::string& cause) const {
  makeFolder(faultFile(id).parent_path());
  writeFile(faultFile(id), cause);
}

void TaskStore::forgetAnswer(const TaskId& id) const {
  remove(resultFile(id));
  remove(faultFile(id));
}

}  // namespace gpulab::classroom
