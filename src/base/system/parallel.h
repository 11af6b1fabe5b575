#pragma once

#include <functional>
#include <vector>

namespace gpulab {

// Runs the tasks, starting them in order, on as many threads as there are cores; the first runs on this one. If one
// throws, no more are started, and its exception is thrown here once the others have ended.
void runInParallel(const std::vector<std::function<void()>>& tasks);

}  // namespace gpulab
