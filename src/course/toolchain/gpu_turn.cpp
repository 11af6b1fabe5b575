#include "course/toolchain/gpu_turn.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <functional>
#include <string>

#include "base/system/interrupt.h"

namespace gpulab::course {
namespace {

// Not under TMPDIR, which differs between the processes that must agree.
std::string lockFileOfVisibleGpus(const char* ending) {
  std::string visible;
  for (const char* variable : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
    if (const char* devices = std::getenv(variable)) visible += devices;
  }
  return fmt::format("/tmp/gpulab-{}-gpu-{:x}.{}", getuid(), std::hash<std::string>()(visible), ending);
}

// Where there can be no lock the work goes on without one, and a disturbed timing shows in its spread.
Descriptor takeLock(const char* ending, int kind) {
  constexpr int pauseMicroseconds = 5000;
  Descriptor lock(
      open(lockFileOfVisibleGpus(ending).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600));
  while (flock(lock.get(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throwIfInterrupted();
    usleep(pauseMicroseconds);
  }
  return lock;
}

}  // namespace

GpuTurn::GpuTurn(bool alone) {
  // Whoever waits holds the door, so that a stream of checks cannot keep a timing out for ever.
  Descriptor door = takeLock("door", LOCK_EX);
  lock_ = takeLock("lock", alone ? LOCK_EX : LOCK_SH);
}

}  // namespace gpulab::course
