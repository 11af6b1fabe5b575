#include "runtime/host_guard.h"

#include <sys/mman.h>

#include <algorithm>

namespace gpulab::sim {
namespace {

Address pageOf(Address address) { return address & ~(hostPageBytes() - 1); }

void protect(const HostRange& pages, int protection) {
  mprotect(reinterpret_cast<void*>(pages.begin), pages.bytes, protection);
}

bool overlap(const HostRange& one, const HostRange& other) {
  return one.begin < other.begin + other.bytes && other.begin < one.begin + one.bytes;
}

}  // namespace

bool HostGuard::close(const HostRange& range, MemoryMap& memory) {
  const Allocation* buffer = memory.containing(range.begin);
  const bool hasOwnPages =
      buffer != nullptr && (buffer->guardBytes != 0 || (buffer->isVariable && hostPageBytes() == watchedPageBytes));
  if (!hasOwnPages) return false;
  const Address begin = pageOf(range.begin);
  const HostRange pages{begin, pageOf(range.begin + range.bytes - 1) + hostPageBytes() - begin, range.isWritten};
  if (!closed.insert(pages).second && !anyPageOpened) return true;
  lowest = std::min(lowest.load(), pages.begin);
  highest = std::max(highest.load(), pages.begin + pages.bytes);
  protect(pages, pages.isWritten ? PROT_NONE : PROT_READ);
  for (const HostRange& other : closed) {
    if (!other.isWritten || !overlap(other, pages) || (pages.isWritten && other != pages)) continue;
    if (!pages.isWritten) protect(other, PROT_NONE);
    readablePages.erase(readablePages.lower_bound(other.begin), readablePages.lower_bound(other.begin + other.bytes));
  }
  return true;
}

void HostGuard::openAll() {
  for (const HostRange& pages : closed) protect(pages, PROT_READ | PROT_WRITE);
  closed.clear();
  readablePages.clear();
  anyPageOpened = false;
  lowest = UINT64_MAX;
  highest = 0;
}

// How to tell a read from a write differs between processors. Opening the page for reading first works on all.
std::optional<bool> HostGuard::openPage(Address address) {
  const HostRange page{pageOf(address), hostPageBytes(), false};
  const auto covers = [&](const HostRange& pages) { return overlap(pages, page); };
  if (std::ranges::none_of(closed, covers)) return std::nullopt;
  anyPageOpened = true;
  const bool wasUnreadable =
      std::ranges::any_of(closed, [&](const HostRange& pages) { return pages.isWritten && covers(pages); }) &&
      readablePages.insert(page.begin).second;
  protect(page, wasUnreadable ? PROT_READ : PROT_READ | PROT_WRITE);
  return !wasUnreadable;
}

void HostGuard::touchBeforeSystemCall(const void* buffer, std::size_t bytes, bool writes) {
  const auto begin = reinterpret_cast<Address>(buffer);
  const bool isOnDevice = begin >= firstDeviceAddress;
  if (!isOnDevice && (begin < lowest || begin >= highest)) return;
  for (Address at = begin; at < begin + bytes && (isOnDevice || at < highest); at = pageOf(at) + hostPageBytes()) {
    auto* byte = reinterpret_cast<volatile char*>(at);
    const char value = *byte;
    if (writes) *byte = value;
  }
}

}  // namespace gpulab::sim
