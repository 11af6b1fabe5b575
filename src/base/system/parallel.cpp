#include "base/system/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace gpulab {
namespace {

// A job on a cluster may be allowed to use only some of the machine's cores.
std::size_t coresAtOurDisposal() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void runInParallel(const std::vector<std::function<void()>>& tasks) {
  std::size_t threads = std::min(tasks.size(), coresAtOurDisposal());
  std::atomic<std::size_t> next = threads;
  auto workFrom = [&](std::size_t first) {
    try {
      for (std::size_t task = first; task < tasks.size(); task = next++) tasks[task]();
    } catch (...) {
      next = tasks.size();
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t first = 1; first < threads; ++first)
    others.push_back(std::async(std::launch::async, workFrom, first));
  workFrom(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace gpulab
