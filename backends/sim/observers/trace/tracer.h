// Records which regions each warp runs and which memory it touches. It is active only for the optimised build.
//
// Every block is traced, because any of them may turn out to be the longest. Only a few of the traces are kept.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class Tracer : public Observer {
 public:
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pass(pass), traces(pass) {}
    void collect(Observations& observations);

    const Pass& pass;
    WorkerStates<LaunchTrace> traces;
  };

  Tracer(const ObserverSetup& setup, Shared& shared);

  void blockStarted() {
    if (isActive) startBlock();
  }
  void blockFinished() {
    if (isActive) finishBlock();
  }
  void instruction(const Step& step) {
    if (isActive && entersRegion(step.instruction, cursors[step.warp.index].region)) enterRegion(step);
  }
  void accessed(const Access& access, LaneMask /*unchanged*/) {
    if (isActive) record(access);
  }
  void frameAccessed(const Step& step) {
    if (isActive && !step.frame.function->objects[step.instruction.object].passesArguments)
      record(FrameAccess(step).access);
  }

 private:
  struct Cursor {
    const CodeRegion* region = nullptr;
    bool isRecording = true;
    std::uint32_t globalAccesses = 0;
  };

  void startBlock();
  void finishBlock();
  void enterRegion(const Step& step);
  void record(const Access& access);
  void noteGlobalAccess(const Access& access, std::span<const LineUse> lines);

  const bool isActive;
  LaunchTrace& launchTrace;
  std::uint64_t sampleSize = 0;
  std::uint64_t mostWorkOfAWarp = 0;
  BlockTrace trace;
  std::vector<Cursor> cursors;  // By warp.
  const Allocation* lastBuffer = nullptr;
  // Hashes of the block's latest sampled accesses. One that repeats them would hit, and need not be logged.
  std::array<std::uint64_t, 64> recentSamples{};
};

}  // namespace gpulab::sim
