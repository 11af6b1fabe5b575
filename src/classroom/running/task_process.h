// The work of `gpulab grade-task`. Each task has a process of its own, so the runner's memory stays small, and no
// task's failure can harm another.
#pragma once

#include <vector>

#include "classroom/running/task.h"

namespace gpulab::classroom {

inline constexpr const char* taskCommand = "grade-task";

// Leaves a result or a fault in the store for each task. Throws Error if this machine can run none: it has no sandbox,
// no device, or no room.
void runStoredTasks(const Path& storeFolder, const std::vector<TaskId>& ids);

}  // namespace gpulab::classroom
