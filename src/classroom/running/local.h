#pragma once

#include <functional>
#include <vector>

#include "classroom/running/store.h"

namespace gpulab::classroom {

// Gives each task a result or a fault, `jobs` at a time; zero means one for each core that we may use.
void runLocally(const TaskStore& store, const std::vector<TaskId>& ids, int jobs,
                const std::function<void(const TaskId&)>& onEnded);

}  // namespace gpulab::classroom
