// What one pass over a grid keeps about a buffer of global memory. Host threads share it.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "checks/footprint.h"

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

// Bytes as they were. Those that were all the same, as most states and fresh buffers are, take no space.
class SavedBytes {
 public:
  void save(const void* bytes, std::size_t count, Arena& arena);
  void restore(void* bytes, std::size_t count) const;

 private:
  std::uint8_t* copy = nullptr;
  std::uint8_t filler = 0;
};

struct BufferPage {
  BufferPage(std::size_t number, std::size_t bytes) : number(number), bytes(bytes), races(bytes) {}

  SpinLock lock;
  std::size_t number;
  std::size_t bytes;
  bool isSaved = false;  // Before the pass first wrote to it.
  SavedBytes savedData;
  SavedBytes savedState;
  RaceShadow races;
  std::vector<Touch> touches;
};

// A buffer that a kernel only reads cannot race, and most are like that. So its reads go unrecorded until a write
// proves the guess wrong, and then the pass starts again.
enum class BufferUse : std::uint8_t { Untouched, OnlyRead, Watched };

class Buffer {
 public:
  Buffer(Allocation& allocation, BufferUse initialUse);

  // Settles the use on the first access, and returns it.
  BufferUse claim(BufferUse wanted) {
    BufferUse current = use.load(std::memory_order_relaxed);
    return current == BufferUse::Untouched && use.compare_exchange_strong(current, wanted) ? wanted : current;
  }

  BufferPage& page(std::size_t number) {
    BufferPage* known = slot(number).load(std::memory_order_acquire);
    return known != nullptr ? *known : addPage(number);
  }

  void save(BufferPage& page, Arena& arena) const;
  void restore();
  void forgetAccesses();
  void addTo(Footprint& footprint);

  Allocation& allocation;

 private:
  std::atomic<BufferPage*>& slot(std::size_t number) {
    return reinterpret_cast<std::atomic<BufferPage*>*>(table.get())[number];
  }
  BufferPage& addPage(std::size_t number);

  std::atomic<BufferUse> use;
  Pages table;
  std::mutex adding;
  std::vector<std::unique_ptr<BufferPage>> pages;
};

}  // namespace gpulab::sim
