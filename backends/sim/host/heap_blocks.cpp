// The linker sends the executable's allocations here. A library may free such a block, so free and realloc are
// interposed for the whole process.
#include "host/heap_blocks.h"

#include <atomic>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "host/call_stack.h"

void libraryFree(void* block) asm("__libc_free");
void* libraryRealloc(void* block, std::size_t bytes) asm("__libc_realloc");

namespace gpulab::sim {
namespace {

constexpr std::size_t mostBlocks = 100'000, mostQuarantined = 256, largestQuarantinedBytes = 1 << 18;

// How many known blocks have each hash. It lets free() pass over nearly all other blocks without a lock.
std::array<std::atomic<std::uint16_t>, 1 << 18> blocksByHash;
thread_local bool isInRegistry = false;

std::atomic<std::uint16_t>& countFor(Address begin) { return blocksByHash[begin / 16 % blocksByHash.size()]; }

class Registry {
 public:
  void add(Address begin, std::size_t bytes) {
    if (blocks_.size() >= mostBlocks && bytes < largestQuarantinedBytes) return;
    // A program's own operator new may reuse memory that never went through free().
    for (auto old = blocks_.lower_bound(begin); old != blocks_.end() && old->first < begin + bytes;) forget(old++);
    if (const HeapBlock* around = find(begin)) forget(blocks_.find(around->begin));
    blocks_[begin] = {begin, bytes, ++lastId_, false, placeFor(bytes)};
    ++countFor(begin);
  }

  // Returns whether the block has been put in quarantine, and so must not be freed now.
  bool remove(Address begin, bool mayKeep) {
    const auto found = blocks_.find(begin);
    if (found == blocks_.end()) return false;
    HeapBlock& block = found->second;
    if (block.isFreed) {  // The C library is to see both calls, and to complain.
      std::erase(quarantine_, begin);
      libraryFree(reinterpret_cast<void*>(begin));
    }
    if (block.isFreed || !mayKeep || block.bytes > largestQuarantinedBytes) {
      forget(found);
      return false;
    }
    block.isFreed = true;
    block.freedAt = placeFor(block.bytes);
    quarantine_.push_back(begin);
    if (quarantine_.size() > mostQuarantined) releaseOldest();
    return true;
  }

  [[nodiscard]] const HeapBlock* find(Address address) const {
    const auto after = blocks_.upper_bound(address);
    if (after == blocks_.begin()) return nullptr;
    const HeapBlock& block = std::prev(after)->second;
    return address - block.begin < block.bytes ? &block : nullptr;
  }

  std::mutex mutex;

 private:
  void forget(std::map<Address, HeapBlock>::iterator block) {
    if (block == blocks_.end()) return;
    --countFor(block->first);
    blocks_.erase(block);
  }

  void releaseOldest() {
    forget(blocks_.find(quarantine_.front()));
    libraryFree(reinterpret_cast<void*>(quarantine_.front()));
    quarantine_.pop_front();
  }

  std::shared_ptr<const Place> placeFor(std::size_t bytes) {
    constexpr std::size_t mostPlaces = 5000, largeBytes = 1 << 16;
    return ++placeCount_ <= mostPlaces || bytes >= largeBytes ? std::make_shared<Place>(currentHostPlace()) : nullptr;
  }

  std::map<Address, HeapBlock> blocks_;
  std::deque<Address> quarantine_;
  std::uint64_t lastId_ = 0, placeCount_ = 0;
};

Registry& registry() {
  static Registry& all = *new Registry;  // Static destructors free memory.
  return all;
}

template <class Use>
void withRegistry(Use use) {
  if (std::exchange(isInRegistry, true)) return;
  {
    const std::scoped_lock lock(registry().mutex);
    use(registry());
  }
  isInRegistry = false;
}

void* tracked(void* block, std::size_t bytes) {
  if (block != nullptr && bytes != 0)
    withRegistry([&](Registry& all) { all.add(reinterpret_cast<Address>(block), bytes); });
  return block;
}

bool untrack(void* block, bool mayKeep) {
  const auto begin = reinterpret_cast<Address>(block);
  bool isKept = false;
  if (countFor(begin).load(std::memory_order_relaxed) != 0)
    withRegistry([&](Registry& all) { isKept = all.remove(begin, mayKeep); });
  return isKept;
}

}  // namespace

std::optional<HeapBlock> heapBlockAt(Address address) {
  std::optional<HeapBlock> found;
  withRegistry([&](const Registry& all) {
    if (const HeapBlock* block = all.find(address)) found = *block;
  });
  return found;
}

}  // namespace gpulab::sim

// Those with __wrap_ replace the functions of `wrappedFunctions`, in driver/host_code.cpp.
#pragma GCC visibility push(default)
void trackedFree(void* block) asm("free");
void* untrackedRealloc(void* block, std::size_t bytes) asm("realloc");
void* trackedMalloc(std::size_t bytes) asm("__wrap_malloc");
void* trackedCalloc(std::size_t count, std::size_t bytes) asm("__wrap_calloc");
void* trackedRealloc(void* block, std::size_t bytes) asm("__wrap_realloc");
void* trackedAlignedAlloc(std::size_t alignment, std::size_t bytes) asm("__wrap_aligned_alloc");
void* trackedNew(std::size_t bytes) asm("__wrap__Znwm");
void* trackedNewArray(std::size_t bytes) asm("__wrap__Znam");
#pragma GCC visibility pop

void trackedFree(void* block) {
  if (!gpulab::sim::untrack(block, true)) libraryFree(block);
}

void* untrackedRealloc(void* block, std::size_t bytes) {
  gpulab::sim::untrack(block, false);
  return libraryRealloc(block, bytes);
}

void* trackedMalloc(std::size_t bytes) { return gpulab::sim::tracked(std::malloc(bytes), bytes); }

void* trackedCalloc(std::size_t count, std::size_t bytes) {
  return gpulab::sim::tracked(std::calloc(count, bytes), count * bytes);
}

void* trackedRealloc(void* block, std::size_t bytes) {
  return gpulab::sim::tracked(untrackedRealloc(block, bytes), bytes);
}

void* trackedAlignedAlloc(std::size_t alignment, std::size_t bytes) {
  return gpulab::sim::tracked(std::aligned_alloc(alignment, bytes), bytes);
}

void* trackedNew(std::size_t bytes) { return gpulab::sim::tracked(::operator new(bytes), bytes); }

void* trackedNewArray(std::size_t bytes) { return gpulab::sim::tracked(::operator new[](bytes), bytes); }
