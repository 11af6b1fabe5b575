#include "course/gpu_turn.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <functional>
#include <string>

#include "harness/interrupt.h"

namespace gpulab::course {
namespace {

// Not under TMPDIR, which differs between the processes that must agree.
std::string lockFileOfVisibleGpus() {
  std::string visible;
  for (const char* variable : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
    if (const char* devices = std::getenv(variable)) visible += devices;
  }
  return fmt::format("/tmp/gpulab-{}-gpu-{:x}.lock", getuid(), std::hash<std::string>()(visible));
}

}  // namespace

// Where there can be no lock the work goes on without one, and a disturbed timing shows in its spread.
GpuTurn::GpuTurn(bool alone)
    : lock_(open(lockFileOfVisibleGpus().c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600)) {
  constexpr int pauseMicroseconds = 5000;
  while (flock(lock_.get(), (alone ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    harness::throwIfInterrupted();
    usleep(pauseMicroseconds);
  }
}

}  // namespace gpulab::course
