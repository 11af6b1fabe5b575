// Runs tasks as a Slurm job array. The nodes must see the store and gpulab under the same paths as we do.
#pragma once

#include <functional>
#include <vector>

#include "classroom/running/store.h"
#include "classroom/running/task_runner.h"

namespace gpulab::classroom {

// Gives each task a result or a fault. First waits for any array that an earlier run on this store has left, and
// submits again what an array loses.
void runOnSlurm(const TaskStore& store, const std::vector<TaskId>& ids, const RunnerOptions& options,
                const std::function<void(const TaskId&)>& onEnded);

}  // namespace gpulab::classroom
