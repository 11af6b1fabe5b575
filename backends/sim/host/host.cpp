#include "host/host.h"

#include <sys/mman.h>

#include <cstring>
#include <numeric>

#include "base/utility/round_up.h"
#include "host/call_stack.h"
#include "host/early_accesses.h"
#include "host/unset_reads.h"
#include "machine/unset_pattern.h"

namespace gpulab::sim {
namespace {

std::byte* mapWithGuards(std::size_t bytes, std::size_t guardBytes) {
  void* reserved = mmap(nullptr, bytes + 2 * guardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) return nullptr;
  std::byte* memory = static_cast<std::byte*>(reserved) + guardBytes;
  preferHugePages(memory, bytes);
  if (mprotect(memory, bytes, PROT_READ | PROT_WRITE) == 0) return memory;
  munmap(reserved, bytes + 2 * guardBytes);
  return nullptr;
}

bool isMapped(Address begin, std::size_t bytes) {
  return msync(reinterpret_cast<void*>(pageOf(begin)), begin - pageOf(begin) + bytes, MS_ASYNC) == 0;
}

}  // namespace

HostAnswer Host::ask(const HostRequest& request) {
  return std::visit(
      [&](const auto& what) {
        if constexpr (std::is_void_v<decltype(answer(what))>) {
          answer(what);
          return HostAnswer();
        } else {
          return answer(what);
        }
      },
      request);
}

void Host::read(Address from, std::span<std::byte> to, const Place& copy) {
  copyInProgress = copy;
  std::memmove(to.data(), reinterpret_cast<const void*>(from), to.size());
  copyInProgress.reset();
}

void Host::write(Address to, std::span<const std::byte> from, const Place& copy) {
  copyInProgress = copy;
  std::memmove(reinterpret_cast<void*>(to), from.data(), from.size());
  unset_reads::forgetLooseBytes(to, from.size());
  copyInProgress.reset();
}

// Wide guard regions catch more bad indices. If a limit on the address space refuses them, one page is used.
HostAnswer Host::answer(const request::Map& map) {
  const std::size_t bytes = roundUp(map.bytes, hostPageBytes());
  const std::size_t wide = mappingsMade_++ < 256 ? 64 << 20 : 1 << 20;
  for (const std::size_t guardBytes : {wide, hostPageBytes()}) {
    const auto address = reinterpret_cast<Address>(mapWithGuards(bytes, guardBytes));
    if (address == 0) continue;
    mappings_[address] = {bytes, guardBytes};
    if (map.startsUnset) {
      fillWithUnsetPattern({reinterpret_cast<std::byte*>(address), map.bytes}, address);
      std::vector<Address> afterLastWord(map.bytes % unsetWordBytes);
      std::iota(afterLastWord.begin(), afterLastWord.end(), address + map.bytes - afterLastWord.size());
      unset_reads::watch(afterLastWord);
    }
    return {address, guardBytes};
  }
  return {};
}

void Host::answer(const request::Unmap& unmap) {
  const auto [bytes, guardBytes] = mappings_.at(unmap.begin);
  auto* memory = reinterpret_cast<std::byte*>(unmap.begin);
  if (unmap.forgets) {
    munmap(memory - guardBytes, bytes + 2 * guardBytes);
    mappings_.erase(unmap.begin);
    return;
  }
  pages.forgetStale({unmap.begin, bytes});
  madvise(memory, bytes, MADV_DONTNEED);
  mprotect(memory, bytes, PROT_NONE);
}

HostAnswer Host::answer(const request::Inspect& inspect) {
  if (!isMapped(inspect.begin, inspect.needsAllMapped ? inspect.bytes : 1)) return {.pointer = HostPointer::unmapped};
  return {.pointer =
              crossesStackFrames(inspect.begin, inspect.bytes) ? HostPointer::crossesStackFrames : HostPointer::mapped};
}

void Host::answer(const request::Guard& guard) {
  if (guard.ranges.empty() && guard.inSharedPages.empty()) {
    pages.removeGuards();
    early_accesses::stopWatching();
  }
  for (const HostRange& range : guard.ranges) pages.guard(range);
  std::ranges::for_each(guard.ranges, early_accesses::watch);
  std::ranges::for_each(guard.inSharedPages, early_accesses::watch);
}

void Host::answer(const request::WatchUnset& watch) { unset_reads::watch(watch.looseBytes); }

void Host::answer(const request::Print& print) {
  std::fwrite(print.text.data(), 1, print.text.size(), stdout);
  std::fflush(stdout);
}

void Host::answer(const HostFunctionWork& work) {
  void* const data = reinterpret_cast<void*>(work.data);
  isInHostFunction = true;
  if (work.callbackStream) {
    reinterpret_cast<cudaStreamCallback_t>(work.function)(reinterpret_cast<cudaStream_t>(*work.callbackStream),
                                                          cudaSuccess, data);
  } else {
    reinterpret_cast<cudaHostFn_t>(work.function)(data);
  }
  isInHostFunction = false;
}

}  // namespace gpulab::sim
