// A pass is one attempt at running a grid, and this is the state that its blocks share. launch/run_kernel.cpp says why
// a launch may need several passes.
#pragma once

#include <chrono>

#include "machine/buffer.h"
#include "machine/deferred_atomics.h"
#include "machine/gpu.h"

namespace gpulab::sim {

// Thrown to end a parallel pass.
struct Restart {
  // A buffer that was assumed to be read-only. If null, the next pass is serial.
  Allocation* writtenAfterReads = nullptr;
};

// Thrown once the observers have been told the cause.
struct KernelStopped {
  Fault fault;
};

struct PassPlan {
  bool isCounting = false;  // The pass runs the optimised build for counters, not the checked build.
  bool isUndone = false;    // Memory is restored afterwards, even if the pass succeeds.
  bool isSerial = false;    // The blocks run in order, on one host thread.

  // Only every so many blocks run, from the middle of the first such group on.
  std::uint64_t blockStride = 1;
  // Buffers to treat as written from the start, because an earlier pass wrongly assumed that they were read-only.
  bool everyBufferIsWritten = false;
  std::vector<const Allocation*> writtenBuffers{};
};

class Pass;
class PassObservers;

// The state of one host thread.
struct Worker {
  Worker(Pass& pass, std::size_t index);

  // The buffer, freed or not, that the address lies in or near. Null if there is none.
  Buffer* bufferNear(Address address) {
    Buffer* recent = recentBufferAt(address);
    return recent != nullptr ? recent : lookUpBuffer(address);
  }
  Buffer* recentBufferAt(Address address) {
    for (Buffer* buffer : recentBuffers) {
      if (buffer != nullptr && address - buffer->region.begin < buffer->region.bytes) return buffer;
    }
    return nullptr;
  }
  Buffer* lookUpBuffer(Address address);

  Pass& pass;
  std::size_t index;
  Arena& arena;
  SpillLog& savedPages;
  alignas(64) std::atomic<std::uint64_t> currentBlock = UINT64_MAX;
  alignas(64) std::array<Buffer*, 8> recentBuffers{};
  std::size_t nextToReplace = 0;
  std::chrono::steady_clock::duration waited{};

  DeferredAtomics deferredAtomics;
  std::uint64_t steps = 0;  // Of the blocks that it has finished.
  Fault fault = Fault::none;
  std::vector<std::pair<std::uint64_t, std::string>> output;  // Text from printf, with the index of its block.
};

class Pass {
 public:
  Pass(Gpu& gpu, const Launch& launch, const PassPlan& plan);

  Buffer& bufferFor(Allocation& allocation);
  [[nodiscard]] const std::map<Address, Buffer>& buffersUsed() const { return buffers; }

  // Whether an access must lock its pages, and be shown to the observers page by page.
  bool needsPages(Buffer& buffer, bool writes) const {
    if (plan.isCounting) return writes;
    const BufferUse use = buffer.claim(writes ? BufferUse::written : BufferUse::onlyRead);
    if (use == BufferUse::written) return true;
    if (writes || use != BufferUse::onlyRead) throw Restart{&buffer.allocation};
    return launch.mayOverlap;
  }
  // The index in the grid of the block that is the nth to run, and the reverse.
  [[nodiscard]] std::uint64_t indexOf(std::uint64_t ordinal) const {
    return ordinal * plan.blockStride + plan.blockStride / 2;
  }
  [[nodiscard]] std::uint64_t ordinalOf(std::uint64_t index) const { return index / plan.blockStride; }

  std::size_t claimPageAttachment() { return attachmentCount++; }

  // Returns once every earlier block has finished.
  void waitForEarlierBlocks(Worker& worker, std::uint64_t block);

  // Makes the other host threads stop. Returns whether this call was the first.
  bool abandon() { return !abandoned.exchange(true); }
  void stopIfAbandoned() const {
    if (abandoned.load(std::memory_order_relaxed)) throw Restart();
  }

  Gpu& gpu;
  const Launch& launch;
  const Kernel& kernel;
  const PassPlan plan;
  const std::uint64_t number;
  const std::uint64_t blockCount;  // Of those that run.
  std::deque<Worker> workers;
  PassObservers* observers = nullptr;
  std::vector<Allocation*> heapAllocations;   // A kernel that uses the heap always runs serially.
  std::vector<ChildLaunch> children;          // So does one that launches others.
  std::atomic<bool> blocksTakeTurns = false;  // Some block has had to wait for the earlier ones.

 private:
  std::mutex mutex;
  std::map<Address, Buffer> buffers;
  std::size_t attachmentCount = 0;
  alignas(64) std::atomic<bool> abandoned = false;
};

}  // namespace gpulab::sim
