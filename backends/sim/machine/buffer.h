// What one pass over a grid keeps about a buffer of global memory. Host threads share it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "machine/region.h"

namespace gpulab::sim {

class SpinLock {
 public:
  void lock() {
    while (busy.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { busy.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> busy = false;
};

struct BufferPage {
  BufferPage(Allocation& allocation, std::size_t number)
      : allocation(allocation),
        offset(number * watchedPageBytes),
        bytes(std::min(watchedPageBytes, allocation.bytes - offset)) {}

  [[nodiscard]] std::size_t number() const { return offset >> watchedPageBits; }

  SpinLock lock;
  Allocation& allocation;
  std::size_t offset;
  std::size_t bytes;
  std::array<void*, 6> attachments{};  // The observers' state for this page: see PageStates.
};

// A kernel only reads most of its buffers, and those need no locks. So a buffer whose first access is a read is assumed
// to be read-only. If a write comes later, the pass restarts with the buffer marked as written.
// The same holds for a buffer whose first access is an atomic that can be deferred.
enum class BufferUse : std::uint8_t { untouched, onlyRead, written, summed, updatedLater };

class Buffer {
 public:
  Buffer(Allocation& allocation, BufferUse initialUse, bool isReachable);

  // The first access sets the use. Returns the use that is now in force.
  BufferUse claim(BufferUse wanted) {
    BufferUse current = use.load(std::memory_order_relaxed);
    return current == BufferUse::untouched && use.compare_exchange_strong(current, wanted) ? wanted : current;
  }
  [[nodiscard]] bool mayBeWritten() const { return use.load(std::memory_order_relaxed) == BufferUse::written; }

  // A valid load has claimed it for reading.
  [[nodiscard]] bool isOnlyRead() const { return use.load(std::memory_order_relaxed) == BufferUse::onlyRead; }
  [[nodiscard]] bool hasDeferredAtomics() const { return use.load(std::memory_order_relaxed) >= BufferUse::summed; }
  [[nodiscard]] bool isUsable() const { return isReachable && !allocation.freed; }

  void noteAccess(bool writes) {
    std::atomic<bool>& flag = writes ? wasWritten : wasRead;
    if (!flag.load(std::memory_order_relaxed)) flag = true;
  }

  BufferPage& page(std::size_t number) {
    BufferPage* known = slot(number).load(std::memory_order_acquire);
    return known != nullptr ? *known : addPage(number);
  }

  Allocation& allocation;
  Region region;
  const bool isReachable;  // False if it is on another device, without peer access.
  std::atomic<bool> wasRead = false;
  std::atomic<bool> wasWritten = false;

 private:
  std::atomic<BufferPage*>& slot(std::size_t number) {
    return reinterpret_cast<std::atomic<BufferPage*>*>(table.get())[number];
  }
  BufferPage& addPage(std::size_t number);

  std::atomic<BufferUse> use;
  Pages table;
  alignas(64) std::mutex adding;
  std::deque<BufferPage> pages;
};

}  // namespace gpulab::sim
