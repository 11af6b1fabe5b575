// Closes pinned and managed pages to the host, so that its next access to one faults.
//
// A guarded page is in use by queued work: the access is noted with its line, and then let through. A stale page has
// newer contents in a device that is in another process: they are fetched first.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <set>

#include "device/operations.h"

namespace gpulab::sim {

inline Address pageOf(Address address) { return address & ~(hostPageBytes() - 1); }

// Writes the bytes that the patch changes to memory that holds its range.
void applyPatch(const Patch& patch, std::byte* to);

class PageGuard {
 public:
  void guard(const HostRange& range);
  void removeGuards();
  // Lets a faulting access through. Returns whether it must be a write, or nothing if the page is not guarded.
  std::optional<bool> letThrough(Address address);

  void markStale(const HostRange& pages);
  [[nodiscard]] bool isStale(Address address) const { return stalePages_.contains(pageOf(address)); }
  void refresh(const Patch& ofOnePage);
  // For a buffer that is freed.
  void forgetStale(const HostRange& pages);

  // A system call fails on a closed page or a device pointer, where an instruction would fault. So its buffer is
  // touched first.
  static void touchBeforeSystemCall(const void* buffer, std::size_t bytes, bool writes);

 private:
  void protect(const HostRange& pages, int protection) const;
  [[nodiscard]] int protectionOf(Address page) const;
  static void noteClosed(const HostRange& pages);

  std::set<HostRange> guarded_;  // Whole pages.
  std::set<Address> readablePages_;
  bool anyLetThrough_ = false;
  std::map<Address, std::vector<std::byte>> stalePages_;  // With what the host last had in each.

  // No page outside these bounds is closed.
  static inline std::atomic<Address> lowest = UINT64_MAX;
  static inline std::atomic<Address> highest = 0;
};

}  // namespace gpulab::sim
