#pragma once

#include <functional>
#include <vector>

#include "classroom/running/store.h"

namespace gpulab::classroom {

// Runs the tasks, `jobs` at a time, and stores a result or a fault for each. Zero jobs means one for each usable core.
void runLocally(const TaskStore& store, const std::vector<TaskId>& ids, int jobs,
                const std::function<void(const TaskId&)>& onEnded);

}  // namespace gpulab::classroom
