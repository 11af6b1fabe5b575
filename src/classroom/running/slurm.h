// Runs tasks as a Slurm job array. The nodes must see the store and gpulab under the same paths as we do.
#pragma once

#include <functional>
#include <vector>

#include "classroom/running/store.h"
#include "classroom/running/task_runner.h"

namespace gpulab::classroom {

// Stores a result or a fault for each task. It first waits for any job array from an earlier run on this store. It
// resubmits the tasks that an array did not finish.
void runOnSlurm(const TaskStore& store, const std::vector<TaskId>& ids, const RunnerOptions& options,
                const std::function<void(const TaskId&)>& onEnded);

}  // namespace gpulab::classroom
