#include "machine/pass.h"

#include <algorithm>
#include <csignal>

#include "checks/barriers.h"
#include "machine/block.h"

namespace gpulab::sim {
namespace {

using Clock = std::chrono::steady_clock;

// Less work than this is done before another thread has started.
constexpr std::uint64_t stepsWorthAThread = 20'000;
// Blocks that loop without polling are probably stuck, so only a few more get the chance to free them.
constexpr std::size_t mostRepeatingBlocks = 8;

// Signals are the program's business, so helpers leave them to its own threads.
template <class Work>
std::thread startWithoutSignals(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread thread;
  try {
    thread = std::thread(work);
  } catch (const std::system_error&) {  // A limit on processes only makes the run slower.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

}  // namespace

Worker::Worker(Pass& pass, Arena& arena) : pass(pass), arena(arena) {
  arena.reset();
  if (pass.plan.counting) counters.resize(pass.device.program.siteCount());
}

Buffer* Worker::lookUpBuffer(Address address) {
  Allocation* allocation = pass.device.memory.nearest(address);
  if (allocation == nullptr) return nullptr;
  return recentBuffers[nextToReplace++ % recentBuffers.size()] = &pass.bufferFor(*allocation);
}

Pass::Pass(Device& device, const Launch& launch, const PassPlan& plan)
    : device(device),
      launch(launch),
      kernel(plan.counting ? *launch.optimizedKernel : *launch.kernel),
      plan(plan),
      number(++device.passes),
      checking(device.settings.checks && !plan.counting) {
  const std::uint64_t count = plan.careful ? 1 : std::min<std::uint64_t>(device.arenas.size(), volume(launch.grid));
  while (workers.size() < count) workers.emplace_back(*this, device.arenas[workers.size()]);
}

Buffer& Pass::bufferFor(Allocation& allocation) {
  const bool watched = plan.careful || plan.watchEverything || plan.alsoWatch == &allocation;
  const std::scoped_lock lock(mutex);
  return buffers.try_emplace(allocation.begin, allocation, watched ? BufferUse::Watched : BufferUse::Untouched)
      .first->second;
}

void Pass::awaitTurn(Worker& worker, std::uint64_t block) {
  const auto isEarlier = [&](const Worker& other) { return other.currentBlock < block; };
  if (plan.careful || std::ranges::none_of(workers, isEarlier)) return;
  const Clock::time_point start = Clock::now();
  for (int tries = 0; std::ranges::any_of(workers, isEarlier); ++tries) {
    stopIfAbandoned();
    if (tries < 200) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
  stopIfAbandoned();
  worker.waited += Clock::now() - start;
}

void Pass::abandon(const Restart& reason) {
  const std::scoped_lock lock(mutex);
  if (!abandoned.exchange(true)) restart = reason;
}

// The first worker starts the others, once the grid has proved large enough.
void Pass::runBlocks(Worker& worker, std::vector<std::thread>* helpers) {
  const std::uint64_t blockCount = volume(launch.grid);
  // Neighbouring blocks share pages, which are locked; but a block that waits its turn holds up the rest of its batch.
  const std::uint64_t batch =
      kernel.hasOrderedAccesses ? 1 : std::clamp<std::uint64_t>(blockCount / (8 * workers.size()), 1, 32);
  const Clock::time_point start = Clock::now();
  Block block(worker);
  std::uint64_t stepsPerBlock = block.warps.size() * kernel.entry->code.size();
  try {
    worker.currentBlock = 0;
    for (std::uint64_t first = nextBlock.fetch_add(batch); first < blockCount; first = nextBlock.fetch_add(batch)) {
      for (std::uint64_t index = first; index < std::min(first + batch, blockCount); ++index) {
        worker.currentBlock = index;
        stopIfAbandoned();
        const bool wantsHelp = stepsPerBlock > stepsWorthAThread / (blockCount - index);
        while (helpers != nullptr && wantsHelp && helpers->size() + 1 < workers.size()) {
          Worker* helper = &workers[helpers->size() + 1];
          helpers->push_back(startWithoutSignals([this, helper] { runBlocks(*helper, nullptr); }));
        }
        block.start(index);
        if (block.run() != BlockOutcome::Finished) throw Restart();
        stepsPerBlock = block.steps;
      }
      // A helper that mostly waits for its turn only slows the others down.
      if (helpers == nullptr && worker.waited > std::chrono::milliseconds(5) &&
          2 * worker.waited > Clock::now() - start)
        break;
    }
  } catch (const Restart& reason) {
    abandon(reason);
  } catch (const KernelStopped& stopped) {  // It had its turn, so the result stands and only later blocks are cut off.
    const std::scoped_lock lock(mutex);
    if (!abandoned.exchange(true)) {
      worker.fault = stopped.fault;
      stoppedAtBlock = block.index;
    }
  } catch (const std::bad_alloc&) {
    const std::scoped_lock lock(mutex);
    abandoned = true;
    hostFailure = std::current_exception();
  }
  worker.currentBlock = UINT64_MAX;
}

void Pass::runOnAllThreads() {
  std::vector<std::thread> helpers;
  runBlocks(workers[0], &helpers);
  for (std::thread& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
  if (hostFailure) std::rethrow_exception(hostFailure);
}

// One block at a time, and more only when all that are resident wait for something, as many as the device would hold.
void Pass::runInOrder() {
  Worker& worker = workers[0];
  const std::uint64_t blockCount = volume(launch.grid);
  const Occupancy occupancy =
      computeOccupancy(device.profile, static_cast<int>(volume(launch.block)), launch.kernel->registers,
                       launch.kernel->staticSharedBytes + launch.dynamicSharedBytes);
  const std::size_t capacity = std::max(occupancy.blocks, 1) * device.profile.multiprocessors;
  std::deque<Block> blocks;
  std::vector<Block*> resident;
  std::vector<Block*> idle;
  GridWatch watch;
  for (std::size_t wanted = 1; nextBlock < blockCount || !resident.empty();) {
    while (resident.size() < wanted && nextBlock < blockCount) {
      if (idle.empty()) idle.push_back(&blocks.emplace_back(worker));
      resident.push_back(idle.back());
      idle.pop_back();
      resident.back()->start(nextBlock++);
    }
    std::array<std::size_t, 4> outcomes{};
    const auto countOf = [&](BlockOutcome outcome) -> std::size_t& { return outcomes[static_cast<int>(outcome)]; };
    std::erase_if(resident, [&](Block* block) {
      const BlockOutcome outcome = block->run();
      ++countOf(outcome);
      if (outcome == BlockOutcome::Finished) idle.push_back(block);
      return outcome == BlockOutcome::Finished;
    });
    if (countOf(BlockOutcome::Finished) > 0) {
      watch = {};
      wanted = std::max<std::size_t>(resident.size(), 1);
      continue;
    }
    const std::size_t limit = countOf(BlockOutcome::Repeating) > 0 ? std::min(capacity, mostRepeatingBlocks) : capacity;
    if (nextBlock < blockCount && resident.size() < limit) {
      wanted = std::min(2 * resident.size(), limit);
    } else if (countOf(BlockOutcome::AtGridBarrier) == resident.size()) {
      checkGridBarrier(resident, blockCount);
      for (auto& [address, buffer] : buffers) buffer.forgetAccesses();
      for (Block* block : resident) block->releaseBarrier();
      watch = {};
    } else {
      watch.observe(resident, countOf(BlockOutcome::Stalled) == 0, nextBlock < blockCount);
    }
  }
}

std::optional<Restart> Pass::run() {
  if (!plan.careful) {
    runOnAllThreads();
    return restart;
  }
  try {
    runInOrder();
  } catch (const KernelStopped& stopped) {
    if (workers[0].fault == Fault::None) workers[0].fault = stopped.fault;
  }
  return std::nullopt;
}

void Pass::undo() {
  for (auto& [address, buffer] : buffers) buffer.restore();
  for (Allocation* allocation : heapAllocations) {
    if (!allocation->freed) device.memory.release(*allocation, {});
  }
}

LaunchResult Pass::takeResult() {
  LaunchResult result;
  FindingLog findings;
  std::vector<std::pair<std::uint64_t, std::string>> output;
  result.counters.resize(workers[0].counters.size());
  for (Worker& worker : workers) {
    result.fault = std::max(result.fault, worker.fault);
    findings.merge(std::move(worker.findings));
    std::ranges::move(worker.output, std::back_inserter(output));
    result.traffic.bytesRead += worker.traffic.bytesRead;
    result.traffic.bytesWritten += worker.traffic.bytesWritten;
    result.traffic.mostBytesReadByAThread =
        std::max(result.traffic.mostBytesReadByAThread, worker.traffic.mostBytesReadByAThread);
    for (std::size_t site = 0; site < result.counters.size(); ++site)
      result.counters[site].merge(worker.counters[site]);
  }
  result.findings = findings.take();
  if (!plan.careful) std::ranges::stable_sort(output, {}, [](const auto& printed) { return printed.first; });
  for (const auto& [block, text] : output) {
    if (block <= stoppedAtBlock) result.output += text;
  }
  if (stoppedAtBlock != UINT64_MAX) {
    // How far the later blocks came depends on the host.
    result.traffic = {};
    std::erase_if(result.findings, [](const Finding& finding) { return finding.severity == Severity::Warning; });
    return result;
  }
  for (auto& [address, buffer] : buffers) {
    if (launch.mayOverlap) buffer.addTo(result.footprint);
  }
  return result;
}

}  // namespace gpulab::sim
