#include "course/bench.h"

#include <fmt/core.h>

#include <algorithm>

#include "course/error.h"
#include "course/installation.h"
#include "course/judge.h"

namespace gpulab::course {
namespace {

constexpr double callSeconds = 60;

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  double position = share * static_cast<double>(values.size() - 1);
  auto below = static_cast<size_t>(position);
  size_t above = std::min(below + 1, values.size() - 1);
  return values[below] + (values[above] - values[below]) * (position - static_cast<double>(below));
}

// The baseline and the student's file each get a worker of their own, so a library never comes near the student's.
class Bench {
 public:
  Bench(const Lab& lab, const Target& target, const CheckOptions& options)
      : lab_(lab), target_(target), options_(options), compiler_(target, scratch_) {
    main_ = ours(compiler_.compile(harnessFolder() / "harness/worker/bench_worker.cu", {"-I", harnessFolder()}));
  }

  std::vector<harness::CaseResult> timeStudent(const Path& object) {
    ScratchFolder apart;  // From the baseline's files.
    Compiler linker(target_, apart, options_.confinement);
    std::optional<Path> worker = linker.link({object, entriesObject(lab_), main_});
    if (!worker) throw Error(tr("the file does not link for timing:\n{}", linker.takeMessages()));
    harness::Job job = jobFor(*worker);
    return runJudge(lab_, options_.confinement ? options_.confinement->confineWorker(job) : job, scratch_);
  }

  // The first of the lab's baselines that builds here, else its solution.
  std::pair<std::string, std::vector<harness::CaseResult>> timeBaseline(std::vector<std::string>& notes) {
    for (const Baseline& baseline : lab_.baselines) {
      if (!baseline.backend.empty() && baseline.backend != target_.backend) continue;
      std::optional<Path> object = compiler_.compile(baseline.file, {});
      if (auto worker = object ? link(*object, baseline.libraries) : std::nullopt) {
        return {baseline.name, timeWorker(*worker, baseline.checked)};
      }
      notes.push_back(fmt::format("{} is the usual baseline, but it does not build here; is its library installed?",
                                  baseline.name));
    }
    Path solution = ours(compiler_.compile(lab_.folder / "solution.cu", {}));
    return {"the lab's solution", timeWorker(ours(link(solution, {})))};
  }

 private:
  Path ours(const std::optional<Path>& built) {
    if (!built) throw Error("gpulab's own benchmark code does not build here:\n" + compiler_.takeMessages());
    return *built;
  }

  std::optional<Path> link(const Path& object, std::vector<std::string> libraries) {
    for (std::string& library : libraries) library.insert(0, "-l");
    return compiler_.link({object, entriesObject(lab_), main_}, libraries);
  }

  std::vector<harness::CaseResult> timeWorker(const Path& worker, bool compareOutputs = true) {
    return runJudge(lab_, jobFor(worker, compareOutputs), scratch_);
  }

  harness::Job jobFor(const Path& worker, bool compareOutputs = true) const {
    return {.worker = {worker},
            .seed = options_.seed,
            .timeoutSeconds = options_.timeoutSeconds.value_or(callSeconds),
            .benchmark = true,
            .compareOutputs = compareOutputs};
  }

  const Lab& lab_;
  const Target& target_;
  const CheckOptions& options_;
  ScratchFolder scratch_;
  Compiler compiler_;
  Path main_;
};

}  // namespace

Measurement summarise(const std::string& name, const harness::Timing& timing) {
  double median = quantile(timing.milliseconds, 0.5);
  return {.name = name,
          .medianMilliseconds = median,
          .spread = (quantile(timing.milliseconds, 0.75) - quantile(timing.milliseconds, 0.25)) / median,
          .runs = timing.milliseconds.size(),
          .verifiedRuns = timing.verifiedRuns,
          .bytesPerSecond = timing.bytes / median * 1e3,
          .flopsPerSecond = timing.flops / median * 1e3};
}

std::optional<std::string> implausibility(const harness::Timing& timing, const Target& target) {
  // The judge's clock also sees the messages to and fro, and a busy host can delay those: so take its best runs.
  constexpr double messageMilliseconds = 0.5;
  // Up to a cache's worth of output may still be unwritten at the end, and drivers round their clocks.
  constexpr double cacheBytes = 256 << 20, clockMargin = 1.1;

  double median = quantile(timing.milliseconds, 0.5), wall = quantile(timing.wallMilliseconds, 0.1);
  if (median <= 0 || median < 0.8 * (wall - messageMilliseconds)) {
    return fmt::format("the GPU's timer says {:.3f} ms, but the judge's own clock says {:.3f} ms", median, wall);
  }
  if (target.bytesPerSecond > 0 && (timing.bytes - cacheBytes) / median * 1e3 > target.bytesPerSecond * clockMargin) {
    return fmt::format("{:.0f} GB/s is more than this GPU's memory can move, which is {:.0f} GB/s",
                       timing.bytes / median / 1e6, target.bytesPerSecond / 1e9);
  }
  return std::nullopt;
}

Outcome benchLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options) {
  if (target.isSimulator()) {
    throw Error(
        "bench needs a GPU: the simulator's time says nothing about a GPU's. Without one, `gpulab profile` "
        "shows the memory traffic that decides a kernel's speed.");
  }
  CheckOptions resultOnly = options;
  resultOnly.alsoSimulate = false;  // Slow code is worth timing too.
  LabProgram program(lab, file, target, resultOnly);
  Outcome outcome = program.check(target);
  if (!outcome.passed()) return outcome;
  outcome.notes.clear();

  Bench bench(lab, target, options);
  auto [baselineName, baselines] = bench.timeBaseline(outcome.notes);
  if (baselines.empty()) throw Error(fmt::format("{} has no benchmark; its file passes the check", lab.name));
  for (const harness::CaseResult& baseline : baselines) {
    if (baseline.passed()) continue;
    throw Error(fmt::format("the baseline ({}) failed, so nothing was timed; is the GPU's memory free?\n{}\n{}",
                            baselineName, baseline.message, baseline.printed));
  }

  std::vector<harness::CaseResult> measured = bench.timeStudent(*program.object());
  for (size_t i = 0; i < measured.size(); ++i) {
    harness::CaseResult& result = measured[i];
    if (auto reason = result.passed() ? implausibility(result.timing, target) : std::nullopt) {
      result.verdict = harness::verdict::implausibleTime;
      result.message = *reason;
    }
    if (result.passed()) {
      outcome.benchmarks.push_back(
          {result.name, summarise(file.filename(), result.timing), summarise(baselineName, baselines.at(i).timing)});
    }
    outcome.add(std::move(result));
  }
  return outcome;
}

}  // namespace gpulab::course
