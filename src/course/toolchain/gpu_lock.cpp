#include "course/toolchain/gpu_lock.h"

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

// The file is not under TMPDIR, because the processes that share the lock may have different values of TMPDIR.
std::string lockFileOfVisibleGpus(const char* ending) {
  std::string visible;
  for (const char* variable : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
    if (const char* devices = std::getenv(variable)) visible += devices;
  }
  return fmt::format("/tmp/gpulab-{}-gpu-{:x}.{}", getuid(), std::hash<std::string>()(visible), ending);
}

// If locking is not possible, we continue without it. Interference then shows as a larger spread in the times.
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

GpuLock::GpuLock(bool alone) {
  // A process holds the "door" lock while it waits. That blocks new checks, so they cannot starve a benchmark.
  Descriptor door = takeLock("door", LOCK_EX);
  lock_ = takeLock("lock", alone ? LOCK_EX : LOCK_SH);
}

}  // namespace gpulab::course
