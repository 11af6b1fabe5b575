#include "course/bench/bench.h"

#include <algorithm>
#include <future>
#include <list>
#include <mutex>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/system/parallel.h"
#include "course/bench/bench_timing.h"
#include "course/bench/estimated_bench.h"
#include "course/bench/timed_worker.h"
#include "course/toolchain/epilogue.h"

namespace gpulab::course {
namespace {

// What the labs of one run share.
struct BenchSetting : WorkerSetting {
  PeakMeter& meter;
};

// The first of the lab's baselines that builds here, else its solution.
class BaselineRun {
 public:
  BaselineRun(const Lab& lab, const BenchSetting& setting) : lab_(lab), setting_(setting), worker_(lab, setting) {}

  void build() {
    for (const Baseline& baseline : lab_.baselines) {
      if (!baseline.backend.empty() && baseline.backend != setting_.target.backend) continue;
      if (worker_.build(baseline)) {
        chosen_ = baseline;
        return;
      }
      notes_.push_back(phrase("{} is the usual baseline, but it does not build here; is its library installed?",
                              lab_.say(baseline.name)));
    }
    chosen_ = {.file = lab_.folder / "solution.cu"};
    worker_.tools.ours(worker_.build(chosen_));
  }

  // The baseline is timed on the first call.
  const std::vector<harness::CaseResult>& results() {
    if (results_.empty()) results_ = worker_.time(chosen_.checked);
    if (results_.empty()) throw Error(tr("{} has no benchmark; its file passes the check", lab_.name));
    for (const harness::CaseResult& result : results_) {
      if (result.passed()) continue;
      throw Error(tr("the baseline ({}) failed, so nothing was timed; is the GPU's memory free?\n{}\n{}", name(),
                     result.message, result.printed));
    }
    return results_;
  }

  Phrase name() const { return chosen_.name.empty() ? phrase("the lab's solution") : lab_.say(chosen_.name); }
  TimedRuns runsOf(const harness::CaseResult& result) const { return worker_.runs(name(), result); }
  const std::vector<Phrase>& notes() const { return notes_; }

 private:
  const Lab& lab_;
  const BenchSetting& setting_;
  TimedWorker worker_;
  Baseline chosen_;
  std::vector<Phrase> notes_;
  std::vector<harness::CaseResult> results_;
};

class FileRun {
 public:
  FileRun(const Lab& lab, Path file, const BenchSetting& setting)
      : lab_(lab), file_(std::move(file)), setting_(setting), worker_(lab, setting, setting.options.confinement) {}

  void buildAndCheck() {
    LabProgram program(lab_, file_, setting_.target, setting_.options);
    checked_ = program.check(setting_.target);
    if (!checked_.passed() || worker_.link(*program.object(), {})) return;
    throw Error(tr("the file does not link for timing:\n{}", worker_.tools.compiler.takeMessages()));
  }

  Outcome timeBeside(BaselineRun& baseline) {
    Outcome outcome = checked_;
    outcome.isFromBench = true;
    if (!outcome.passed()) return outcome;
    outcome.notes = baseline.notes();
    const std::vector<harness::CaseResult>& baselines = baseline.results();
    std::vector<harness::CaseResult> measured = worker_.time();
    for (size_t i = 0; i < measured.size(); ++i) {
      harness::CaseResult& result = measured[i];
      if (auto reason = result.passed() ? reasonToRefuse(result.timing) : std::nullopt) {
        result.verdict = Verdict::implausibleTime;
        result.message = *reason;
      }
      if (result.passed()) {
        outcome.benchmarks.push_back(
            compare(result.name, worker_.runs(file_.filename().string(), result), baseline.runsOf(baselines.at(i))));
      }
      outcome.add(std::move(result));
    }
    return outcome;
  }

  const Path& file() const { return file_; }

 private:
  std::optional<Phrase> reasonToRefuse(const harness::Timing& timing) const {
    PeakMeter& meter = setting_.meter;
    if (!implausibility(timing, meter.peaks().bytesPerSecond)) return std::nullopt;
    meter.measure();  // The GPU may have been busy during the first measurement.
    return implausibility(timing, meter.peaks().bytesPerSecond);
  }

  const Lab& lab_;
  Path file_;
  const BenchSetting& setting_;
  TimedWorker worker_;
  Outcome checked_;
};

// The benchmarks of one lab. A fault stops only this lab, because the other labs' results are still useful.
class LabBenchmark {
 public:
  LabBenchmark(const BenchEntry& entry, const BenchSetting& setting) : lab_(entry.lab), baseline_(lab_, setting) {
    for (const Path& file : entry.files) {
      std::optional<std::string> reason = missingFeature(lab_, setting.target);
      if (!reason) reason = reasonToSkip(lab_, file, setting.target);
      if (reason) {
        skipped_.push_back({lab_.name, file, *reason});
      } else {
        contenders_.emplace_back(lab_, file, setting);
      }
    }
  }

  void addPreparations(std::vector<std::function<void()>>& tasks) {
    for (FileRun& contender : contenders_) {
      tasks.emplace_back([this, &contender] { attempt([&] { contender.buildAndCheck(); }); });
    }
    if (!contenders_.empty()) tasks.emplace_back([this] { attempt([&] { baseline_.build(); }); });
  }

  void timeInto(BenchResults& results) {
    for (FileRun& contender : contenders_) {
      if (!fault_) attempt([&] { results.outcomes.push_back(contender.timeBeside(baseline_)); });
      if (fault_) results.untimed.push_back({lab_.name, contender.file(), *fault_, true});
    }
    results.untimed.insert(results.untimed.end(), skipped_.begin(), skipped_.end());
  }

  const Lab& lab() const { return lab_; }

 private:
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      std::lock_guard lock(faultMutex_);
      if (!fault_) fault_ = error.what();
    }
  }

  const Lab& lab_;
  BaselineRun baseline_;
  std::list<FileRun> contenders_;
  std::vector<Untimed> skipped_;
  std::mutex faultMutex_;
  std::optional<std::string> fault_;
};

BenchResults estimateLabs(const std::vector<BenchEntry>& entries, const Target& target, const CheckOptions& options,
                          const std::function<void(const Lab&)>& onTiming) {
  BenchResults results{.target = target};
  for (const auto& [lab, files] : entries) {
    onTiming(lab);
    for (const Path& file : files) {
      if (const std::optional<std::string> reason = reasonToSkip(lab, file, target)) {
        results.untimed.push_back({lab.name, file, *reason});
      } else {
        results.outcomes.push_back(estimateLab(lab, file, target, options));
      }
    }
  }
  results.peaks = simulatedPeaks(results.outcomes);
  return results;
}

}  // namespace

int BenchResults::exitStatus() const {
  int status = std::ranges::any_of(untimed, &Untimed::isFault) ? 2 : 0;
  for (const Outcome& outcome : outcomes) status = std::max(status, outcome.exitStatus());
  return status;
}

std::vector<BenchEntry> fastestFilesOf(const std::vector<Lab>& labs) {
  std::vector<BenchEntry> entries;
  for (const Lab& lab : labs) {
    Path tuned = lab.folder / "tuned.cu";
    // With neither, the solution would only be timed beside itself.
    if (!hasBenchmark(lab) || (lab.baselines.empty() && !exists(tuned))) continue;
    entries.push_back({lab, {exists(tuned) ? tuned : lab.folder / "solution.cu"}});
    for (const Epilogue& epilogue : lab.epilogues) entries.back().files.push_back(epilogue.file);
  }
  return entries;
}

BenchResults benchLabs(const std::vector<BenchEntry>& entries, const Target& target, const CheckOptions& options,
                       const std::function<void(const Lab&)>& onTiming) {
  if (target.isSimulator()) return estimateLabs(entries, target, options, onTiming);
  Toolbox tools(target);
  PeakMeter meter(target);
  BenchSetting setting{{target, options, std::async(std::launch::async, [&] { return tools.compileWorkerMain(); })},
                       meter};

  std::list<LabBenchmark> contests;
  std::vector<std::function<void()>> preparations = {[&] { meter.build(); }};
  for (const BenchEntry& entry : entries) contests.emplace_back(entry, setting).addPreparations(preparations);
  runInParallel(preparations);

  // Time only after all builds are done, because a busy CPU delays kernel launches.
  BenchResults results{.target = target};
  meter.measure();
  for (LabBenchmark& contest : contests) {
    onTiming(contest.lab());
    contest.timeInto(results);
  }
  results.peaks = meter.peaks();
  return results;
}

Outcome benchLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options) {
  BenchResults results = benchLabs({{lab, {file}}}, target, options, [](const Lab&) {});
  if (!results.untimed.empty()) throw Error(results.untimed.front().reason);
  return results.outcomes.front();
}

}  // namespace gpulab::course
