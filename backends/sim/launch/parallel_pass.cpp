#include "launch/parallel_pass.h"

#include <algorithm>
#include <csignal>

#include "machine/block.h"

namespace gpulab::sim {
namespace {

// Starting a thread takes about as long as this many steps.
constexpr std::uint64_t stepsWorthAThread = 20'000;

// Signals must go to the program's own threads, so the simulator's threads block all of them.
template <class Work>
std::thread startWithoutSignals(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread thread;
  try {
    thread = std::thread(work);
  } catch (const std::system_error&) {  // If no thread can be started, the other workers do its share.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

class ParallelPass {
 public:
  explicit ParallelPass(Pass& pass) : pass_(pass), blockCount_(pass.blockCount) {}

  ParallelOutcome run() {
    work(pass_.workers[0]);
    for (std::thread& helper : helpers_) {
      if (helper.joinable()) helper.join();
    }
    if (hostFailure_) std::rethrow_exception(hostFailure_);
    return outcome_;
  }

 private:
  void startHelpers() {
    while (helpers_.size() + 1 < pass_.workers.size()) {
      Worker* helper = &pass_.workers[helpers_.size() + 1];
      helpers_.push_back(startWithoutSignals([this, helper] { work(*helper); }));
    }
  }

  // A worker takes consecutive blocks in batches, since they share pages and would contend for their locks. But if each
  // block waits for all the earlier ones, a batch is one block. A worker's first block shows whether that is so.
  [[nodiscard]] std::uint64_t batchSize(const Worker& worker) const {
    if (pass_.blocksTakeTurns || (pass_.kernel.hasOrderedAccesses && worker.steps == 0)) return 1;
    return std::clamp<std::uint64_t>(blockCount_ / (8 * pass_.workers.size()), 1, 32);
  }

  // The first worker starts the others, but only if the remaining work is worth the cost of starting threads.
  void runBatches(Worker& worker) {
    const bool isFirst = worker.index == 0;
    const auto start = std::chrono::steady_clock::now();
    Block block(worker);
    std::uint64_t stepsPerBlock = block.warps.size() * pass_.kernel.entry->code.size();
    worker.currentBlock = 0;
    while (true) {
      const std::uint64_t batch = batchSize(worker), first = nextBlock_.fetch_add(batch);
      if (first >= blockCount_) break;
      for (std::uint64_t index = first; index < std::min(first + batch, blockCount_); ++index) {
        worker.currentBlock = pass_.indexOf(index);
        pass_.stopIfAbandoned();
        if (isFirst && stepsPerBlock > stepsWorthAThread / (blockCount_ - index)) startHelpers();
        block.start(worker.currentBlock);
        if (block.run() != BlockOutcome::finished) throw Restart();
        stepsPerBlock = block.steps;
      }
      worker.deferredAtomics.applyInOrder(block);
      // A worker that spends most of its time waiting for earlier blocks only slows the others, so it stops.
      if (!isFirst && worker.waited > std::chrono::milliseconds(5) &&
          2 * worker.waited > std::chrono::steady_clock::now() - start)
        break;
    }
    worker.deferredAtomics.applySums(block);
  }

  // Only the first worker to fail writes the outcome.
  void work(Worker& worker) {
    try {
      runBatches(worker);
    } catch (const Restart& reason) {
      if (pass_.abandon()) outcome_.restart = reason;
    } catch (const KernelStopped& stopped) {  // All earlier blocks had finished, so their results are valid.
      if (pass_.abandon()) {
        worker.fault = stopped.fault;
        outcome_.stoppedAtBlock = worker.currentBlock;
      }
    } catch (const std::bad_alloc&) {
      if (pass_.abandon()) hostFailure_ = std::current_exception();
    }
    worker.currentBlock = UINT64_MAX;
  }

  Pass& pass_;
  const std::uint64_t blockCount_;
  alignas(64) std::atomic<std::uint64_t> nextBlock_ = 0;
  alignas(64) std::vector<std::thread> helpers_;
  ParallelOutcome outcome_;
  std::exception_ptr hostFailure_;
};

}  // namespace

ParallelOutcome runInParallel(Pass& pass) { return ParallelPass(pass).run(); }

}  // namespace gpulab::sim
