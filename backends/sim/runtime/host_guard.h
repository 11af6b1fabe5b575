// Takes away the host's access to pinned and managed pages while queued work uses them, so that an access faults and
// can be noted with its line.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <set>

#include "machine/work.h"

namespace gpulab::sim {

class HostGuard {
 public:
  // Returns false for memory that cannot be guarded, because it shares its pages with the rest of the program.
  bool close(const HostRange& range, MemoryMap& memory);
  void openAll();
  // Lets a faulting access through. Returns whether it must be a write, or nothing if the page is not guarded.
  std::optional<bool> openPage(Address address);

  // A system call fails on a closed page, or a device pointer, where an instruction would fault, so its buffer is
  // touched first.
  static void touchBeforeSystemCall(const void* buffer, std::size_t bytes, bool writes);

 private:
  std::set<HostRange> closed;  // Whole pages.
  std::set<Address> readablePages;
  bool anyPageOpened = false;
  static inline std::atomic<Address> lowest = UINT64_MAX;
  static inline std::atomic<Address> highest = 0;
};

}  // namespace gpulab::sim
