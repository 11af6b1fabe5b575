// Tells the device how far a pass has come.
#pragma once

#include <chrono>

#include "observers/observer.h"

namespace gpulab::sim {

struct PassProgress {
  const Launch& launch;
  std::uint64_t blocksDone;
  std::uint64_t blockCount;
  std::chrono::steady_clock::time_point start;
  const FindingLog& findings;
};

class ProgressWatcher : public Observer {
 public:
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass) {}

    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    std::uint64_t nextSteps = stepsBetweenCalls;  // Only the first worker uses it.
  };

  ProgressWatcher(const ObserverSetup& setup, Shared& shared) : Observer(setup, shared), shared(shared) {}

  void blockFinished() { roundEnded(); }
  void roundEnded() {
    if (block.worker.index == 0 && block.worker.steps + block.steps >= shared.nextSteps) tell();
  }

 private:
  static constexpr std::uint64_t stepsBetweenCalls = 200'000;

  [[gnu::noinline]] void tell() {
    const Pass& pass = block.pass;
    shared.nextSteps = block.worker.steps + block.steps + stepsBetweenCalls;
    pass.gpu.onProgress({pass.launch, pass.ordinalOf(block.index), pass.blockCount, shared.start, findings});
  }

  Shared& shared;
};

}  // namespace gpulab::sim
