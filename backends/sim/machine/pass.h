// One attempt at running a grid.
//
// A launch must give the results of running its blocks one after another. It first tries them on all host threads,
// where a block waits for the ones before it only when it reaches an atomic. That is exact unless blocks race, or one
// waits for a later one. If so, or on any error, memory is restored and a careful pass runs the blocks in order.
#pragma once

#include <atomic>
#include <chrono>
#include <set>
#include <unordered_map>

#include "machine/buffer.h"
#include "machine/device.h"

namespace gpulab::sim {

// Thrown to end an optimistic pass.
struct Restart {
  Allocation* writtenAfterReads = nullptr;  // If null, the next pass is the careful one.
};

// Thrown once the finding that explains it is in the log.
struct KernelStopped {
  Fault fault;
};

struct PassPlan {
  bool careful = false;
  bool counting = false;  // The optimised build runs, and its effects are undone.
  bool watchEverything = false;
  const Allocation* alsoWatch = nullptr;
};

class Pass;

// The state of one host thread.
struct Worker {
  Worker(Pass& pass, Arena& arena);

  // The buffer, freed or not, that the address lies in or near. Null if there is none.
  Buffer* bufferNear(Address address) {
    for (Buffer* buffer : recentBuffers) {
      if (buffer != nullptr && address - buffer->allocation.begin < buffer->allocation.bytes) return buffer;
    }
    return lookUpBuffer(address);
  }
  Buffer* lookUpBuffer(Address address);

  Pass& pass;
  Arena& arena;
  alignas(64) std::atomic<std::uint64_t> currentBlock = UINT64_MAX;
  alignas(64) std::array<Buffer*, 8> recentBuffers{};
  std::size_t nextToReplace = 0;
  std::chrono::steady_clock::duration waited{};

  FindingLog findings;
  Fault fault = Fault::None;
  std::vector<std::pair<std::uint64_t, std::string>> output;  // With the block that printed it.
  Traffic traffic;
  std::vector<Counters> counters;
  std::unordered_map<SiteId, OriginId> originsBySite;
  std::deque<Signal> signals;
  std::uint64_t globalChanges = 0;
};

class Pass {
 public:
  Pass(Device& device, const Launch& launch, const PassPlan& plan);

  // Returns why the pass must be run again, if so.
  std::optional<Restart> run();
  void undo();
  LaunchResult takeResult();

  Buffer& bufferFor(Allocation& allocation);
  // Returns once every earlier block has finished.
  void awaitTurn(Worker& worker, std::uint64_t block);
  void stopIfAbandoned() const {
    if (abandoned.load(std::memory_order_relaxed)) throw Restart();
  }

  Device& device;
  const Launch& launch;
  const Kernel& kernel;
  const PassPlan plan;
  const std::uint64_t number;
  const bool checking;
  // These two are used only by the block whose turn it is.
  std::unordered_map<Address, Signal*> globalSignals;
  std::vector<Allocation*> heapAllocations;

 private:
  void runOnAllThreads();
  void runBlocks(Worker& worker, std::vector<std::thread>* helpers);
  void runInOrder();
  void abandon(const Restart& reason);

  std::deque<Worker> workers;
  std::mutex mutex;
  std::map<Address, Buffer> buffers;
  alignas(64) std::atomic<std::uint64_t> nextBlock = 0;
  alignas(64) std::atomic<bool> abandoned = false;
  std::optional<Restart> restart;
  std::exception_ptr hostFailure;
  std::uint64_t stoppedAtBlock = UINT64_MAX;
};

}  // namespace gpulab::sim
