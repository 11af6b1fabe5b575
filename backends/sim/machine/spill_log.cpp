#include "machine/spill_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/utility/round_up.h"
#include "machine/pages.h"

namespace gpulab::sim {

std::size_t SpillLog::append(std::span<const std::byte> bytes) {
  if (latest_.size() + bytes.size() > mostBytesInMemory_) spill();
  if (latest_.capacity() < mostBytesInMemory_) {
    // A small launch stays in the first pages. A large one would spend much of its time on page faults.
    constexpr std::size_t smallLogBytes = 64 << 10;
    latest_.reserve(mostBytesInMemory_);
    const std::uintptr_t start =
        roundUp(reinterpret_cast<std::uintptr_t>(latest_.data()) + smallLogBytes, hostPageBytes());
    preferHugePages(reinterpret_cast<void*>(start), mostBytesInMemory_ - 2 * smallLogBytes);
  }
  const std::size_t position = spilledBytes_ + latest_.size();
  latest_.insert(latest_.end(), bytes.begin(), bytes.end());
  return position;
}

// On many systems /tmp is itself in memory, and /var/tmp is not. If the disk has no room, the budget grows.
void SpillLog::spill() {
  const char* folder = std::getenv("TMPDIR");
  if (!file_.isOpen())
    file_ = Descriptor(open(folder != nullptr ? folder : "/var/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  if (pwrite(file_.get(), latest_.data(), latest_.size(), static_cast<off_t>(spilledBytes_)) != std::ssize(latest_)) {
    mostBytesInMemory_ *= 2;
    return;
  }
  spilledBytes_ += latest_.size();
  latest_.clear();
}

void SpillLog::read(std::size_t position, std::span<std::byte> bytes) const {
  if (position >= spilledBytes_) {
    std::copy_n(&latest_[position - spilledBytes_], bytes.size(), bytes.begin());
  } else if (pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(position)) != std::ssize(bytes)) {
    throw std::bad_alloc();
  }
}

void SpillLog::clear() {
  latest_.clear();
  file_.close();
  spilledBytes_ = 0;
}

}  // namespace gpulab::sim
