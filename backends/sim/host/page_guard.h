// Protects pinned and managed pages with mprotect, so that the host's next access to one faults. A page is protected
// ("closed") for one of two reasons.
//
// A guarded page is in use by queued work: the access is recorded with its line, and then allowed. A stale page has
// newer contents on a device in another process: they are fetched before the access continues.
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
  // Lowers the page's protection by one step, so that the faulting access can be retried. Returns true if the access is
  // known to be a write, false if it may be a read, and nothing if the page is not guarded.
  std::optional<bool> letThrough(Address address);

  void markStale(const HostRange& pages);
  [[nodiscard]] bool isStale(Address address) const { return stalePages_.contains(pageOf(address)); }
  void refresh(const Patch& ofOnePage);
  // For a buffer that is freed.
  void forgetStale(const HostRange& pages);

  // A system call on a protected page or a device pointer fails with EFAULT and raises no signal. Touching the buffer
  // first lets the fault handler see the access.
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
