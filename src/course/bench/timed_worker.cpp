#include "course/bench/timed_worker.h"

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/system/installation.h"
#include "course/check/judge.h"

namespace gpulab::course {

Path Toolbox::ours(const std::optional<Path>& built) {
  if (!built) throw Error(tr("gpulab's own benchmark code does not build here:\n{}", compiler.takeMessages()));
  return *built;
}

Path Toolbox::compileWorkerMain() {
  return ours(compiler.compile(
      {.source = harnessFolder() / "harness/worker/bench_worker.cu", .includeFolders = {harnessFolder()}}));
}

std::optional<Path> TimedWorker::link(const Path& object, std::vector<std::string> libraries) {
  createsStreams_ = readFile(object).find("StreamCreate") != std::string::npos;  // Among the symbols that it needs.
  for (std::string& library : libraries) library.insert(0, "-l");
  return program_ = tools.compiler.linkWorker({object, entriesObject(lab_), setting_.workerMain.get()}, libraries);
}

std::optional<Path> TimedWorker::build(const Baseline& baseline) {
  const std::optional<Path> object = tools.compiler.compile({.source = baseline.file, .includeFolders = {lab_.folder}});
  return object ? link(*object, baseline.libraries) : std::nullopt;
}

std::vector<harness::CaseResult> TimedWorker::time(bool compareOutputs) {
  constexpr double callSeconds = 60;
  const harness::Job job{.worker = {*program_},
                         .seed = setting_.options.seed,
                         .timeoutSeconds = setting_.options.timeoutSeconds.value_or(callSeconds),
                         .benchmark = true,
                         .compareOutputs = compareOutputs,
                         .onlySimulatedBenchmarks = setting_.onlySimulatedBenchmarks};
  ScratchFolder judgesOwn;
  return runJudge(lab_, confinement_ != nullptr ? confinement_->confineWorker(job) : job, judgesOwn);
}

}  // namespace gpulab::course
