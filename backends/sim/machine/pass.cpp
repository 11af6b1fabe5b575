#include "machine/pass.h"

#include <algorithm>

namespace gpulab::sim {

Worker::Worker(Pass& pass, std::size_t index)
    : pass(pass),
      index(index),
      arena(pass.gpu.workerMemory[index].arena),
      savedPages(pass.gpu.workerMemory[index].savedPages) {
  arena.reset();
  savedPages.clear();
}

[[gnu::noinline]] Buffer* Worker::lookUpBuffer(Address address) {
  Allocation* allocation = pass.gpu.memory.nearest(address);
  if (allocation == nullptr) return nullptr;
  return recentBuffers[nextToReplace++ % recentBuffers.size()] = &pass.bufferFor(*allocation);
}

Pass::Pass(Gpu& gpu, const Launch& launch, const PassPlan& plan)
    : gpu(gpu),
      launch(launch),
      kernel(plan.isCounting ? *launch.countedKernel : *launch.kernel),
      plan(plan),
      number(++gpu.passes),
      blockCount(volume(launch.grid) / plan.blockStride) {
  const std::uint64_t count = plan.isSerial ? 1 : std::min<std::uint64_t>(gpu.workerMemory.size(), blockCount);
  while (workers.size() < count) workers.emplace_back(*this, workers.size());
}

Buffer& Pass::bufferFor(Allocation& allocation) {
  const bool isWritten =
      plan.isSerial || plan.everyBufferIsWritten || std::ranges::count(plan.writtenBuffers, &allocation) != 0;
  const std::scoped_lock lock(mutex);
  return buffers
      .try_emplace(allocation.begin, allocation, isWritten ? BufferUse::written : BufferUse::untouched,
                   allocation.isReachableFrom(launch.device, launch.peers))
      .first->second;
}

[[gnu::noinline]] void Pass::waitForEarlierBlocks(Worker& worker, std::uint64_t block) {
  constexpr int triesBeforeSleeping = 200;
  const auto isEarlier = [&](const Worker& other) { return other.currentBlock < block; };
  if (plan.isSerial || std::ranges::none_of(workers, isEarlier)) return;
  const auto start = std::chrono::steady_clock::now();
  for (int tries = 0; std::ranges::any_of(workers, isEarlier); ++tries) {
    stopIfAbandoned();
    if (tries < triesBeforeSleeping) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
  stopIfAbandoned();
  worker.waited += std::chrono::steady_clock::now() - start;
}

}  // namespace gpulab::sim
