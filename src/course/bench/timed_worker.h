// Builds a file for timing on a GPU, and times it.
#pragma once

#include <future>

#include "course/bench/bench_timing.h"
#include "course/check/check.h"

namespace gpulab::course {

// A compiler with a folder of its own, so that several can work at once.
struct Toolbox {
  explicit Toolbox(const Target& target, Confinement* confinement = nullptr) : compiler(target, scratch, confinement) {}

  // Use this for gpulab's own code, where a build failure is our fault.
  Path ours(const std::optional<Path>& built);
  Path compileWorkerMain();

  ScratchFolder scratch;
  Compiler compiler;
};

// What the workers of one run share.
struct WorkerSetting {
  const Target& target;
  const CheckOptions& options;
  std::shared_future<Path> workerMain;
  bool onlySimulatedBenchmarks = false;
};

// The baseline and each file get separate workers, so a vendor's library is never linked with a student's code.
class TimedWorker {
 public:
  TimedWorker(const Lab& lab, const WorkerSetting& setting, Confinement* confinement = nullptr)
      : tools(setting.target, confinement), lab_(lab), setting_(setting), confinement_(confinement) {}

  std::optional<Path> link(const Path& object, std::vector<std::string> libraries);
  // Compiles and links one of the lab's own files.
  std::optional<Path> build(const Baseline& baseline);
  std::vector<harness::CaseResult> time(bool compareOutputs = true);
  TimedRuns runs(const Phrase& name, const harness::CaseResult& result) const {
    return {name, result.timing, createsStreams_};
  }

  Toolbox tools;

 private:
  const Lab& lab_;
  const WorkerSetting& setting_;
  Confinement* confinement_;
  std::optional<Path> program_;
  bool createsStreams_ = false;
};

}  // namespace gpulab::course
