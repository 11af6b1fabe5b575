#include "host/page_guard.h"

#include <sys/mman.h>

#include <algorithm>

namespace gpulab::sim {
namespace {

constexpr int readAndWrite = PROT_READ | PROT_WRITE;

Address endOf(const HostRange& range) { return range.begin + range.bytes; }

bool overlap(const HostRange& one, const HostRange& other) {
  return one.begin < endOf(other) && other.begin < endOf(one);
}

void setProtection(Address begin, Address end, int protection) {
  if (begin < end) mprotect(reinterpret_cast<void*>(begin), end - begin, protection);
}

}  // namespace

void applyPatch(const Patch& patch, std::byte* to) {
  for (std::size_t at = 0; at < patch.after.size(); ++at) {
    if (patch.before[at] != patch.after[at]) to[at] = patch.after[at];
  }
}

// Stale pages stay closed.
void PageGuard::protect(const HostRange& pages, int protection) const {
  Address begin = pages.begin;
  for (auto stale = stalePages_.lower_bound(begin); stale != stalePages_.lower_bound(endOf(pages)); ++stale) {
    setProtection(begin, stale->first, protection);
    begin = stale->first + hostPageBytes();
  }
  setProtection(begin, endOf(pages), protection);
}

int PageGuard::protectionOf(Address page) const {
  int protection = readAndWrite;
  for (const HostRange& pages : guarded_) {
    if (!overlap(pages, {page, 1})) continue;
    protection &= pages.isWritten && !readablePages_.contains(page) ? PROT_NONE : PROT_READ;
  }
  return protection;
}

void PageGuard::noteClosed(const HostRange& pages) {
  lowest = std::min(lowest.load(), pages.begin);
  highest = std::max(highest.load(), endOf(pages));
}

void PageGuard::guard(const HostRange& range) {
  const Address begin = pageOf(range.begin);
  const HostRange pages{begin, pageOf(endOf(range) - 1) + hostPageBytes() - begin, range.isWritten};
  if (!guarded_.insert(pages).second && !anyLetThrough_) return;
  noteClosed(pages);
  protect(pages, pages.isWritten ? PROT_NONE : PROT_READ);
  for (const HostRange& other : guarded_) {
    if (!other.isWritten || !overlap(other, pages) || (pages.isWritten && other != pages)) continue;
    if (!pages.isWritten) protect(other, PROT_NONE);
    readablePages_.erase(readablePages_.lower_bound(other.begin), readablePages_.lower_bound(endOf(other)));
  }
}

void PageGuard::removeGuards() {
  for (const HostRange& pages : guarded_) protect(pages, readAndWrite);
  guarded_.clear();
  readablePages_.clear();
  anyLetThrough_ = false;
  if (!stalePages_.empty()) return;
  lowest = UINT64_MAX;
  highest = 0;
}

// There is no portable way to tell from the signal whether an access was a write. So the first fault allows reading,
// and a second fault on the same page must be a write.
std::optional<bool> PageGuard::letThrough(Address address) {
  const HostRange page{pageOf(address), hostPageBytes()};
  const int protection = protectionOf(page.begin);
  if (protection == readAndWrite) return std::nullopt;
  anyLetThrough_ = true;
  readablePages_.insert(page.begin);
  protect(page, protection == PROT_NONE ? PROT_READ : readAndWrite);
  return protection != PROT_NONE;
}

void PageGuard::markStale(const HostRange& pages) {
  noteClosed(pages);
  setProtection(pages.begin, endOf(pages), PROT_READ);
  for (Address page = pages.begin; page < endOf(pages); page += hostPageBytes()) {
    const auto* contents = reinterpret_cast<const std::byte*>(page);
    stalePages_[page].assign(contents, contents + hostPageBytes());
  }
  setProtection(pages.begin, endOf(pages), PROT_NONE);
}

// The page is built at another address and moved into place with mremap, so no other thread sees it half written.
void PageGuard::refresh(const Patch& ofOnePage) {
  const Address page = ofOnePage.begin;
  void* fresh = mmap(nullptr, hostPageBytes(), readAndWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fresh == MAP_FAILED) throw std::bad_alloc();
  std::ranges::copy(stalePages_.extract(page).mapped(), static_cast<std::byte*>(fresh));
  applyPatch(ofOnePage, static_cast<std::byte*>(fresh));
  mprotect(fresh, hostPageBytes(), protectionOf(page));
  if (mremap(fresh, hostPageBytes(), hostPageBytes(), MREMAP_MAYMOVE | MREMAP_FIXED, page) == MAP_FAILED)
    throw std::bad_alloc();
}

void PageGuard::forgetStale(const HostRange& pages) {
  stalePages_.erase(stalePages_.lower_bound(pages.begin), stalePages_.lower_bound(endOf(pages)));
}

void PageGuard::touchBeforeSystemCall(const void* buffer, std::size_t bytes, bool writes) {
  const auto begin = reinterpret_cast<Address>(buffer);
  const bool isOnDevice = begin >= firstDeviceAddress;
  if (!isOnDevice && (begin + bytes <= lowest || begin >= highest)) return;
  for (Address at = begin; at < begin + bytes && (isOnDevice || at < highest); at = pageOf(at) + hostPageBytes()) {
    auto* byte = reinterpret_cast<volatile char*>(at);
    const char value = *byte;
    if (writes) *byte = value;
  }
}

}  // namespace gpulab::sim
