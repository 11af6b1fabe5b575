#include "course/bench/bench.h"

#include <algorithm>
#include <atomic>

#include "base/system/error.h"
#include "base/system/parallel.h"
#include "course/bench/bench_timing.h"
#include "course/toolchain/epilogue.h"
#include "support/checks.h"

using namespace gpulab;
using namespace gpulab::course;
using gpulab::harness::Timing;

TEST_CASE("a summary has the median, the spread and the rates") {
  const TimedRuns runs{"f", Timing{8e9, 4e9, {4, 100, 3, 5, 1}, {}, 2}};
  Measurement summary = compare("work", runs, runs).measured;
  CHECK(summary.medianMilliseconds == 4);
  CHECK(summary.spread == 0.5);
  CHECK(summary.bytesPerSecond == doctest::Approx(2e12));
  CHECK(summary.flopsPerSecond == doctest::Approx(1e12));
}

TEST_CASE("the host's part is hidden only where it is no more than the launch, for the file and its baseline alike") {
  auto runs = [](const char* name, double whole, const std::vector<double>& device) {
    return TimedRuns{name, {.milliseconds = {whole}, .wallMilliseconds = {}, .deviceMilliseconds = device}};
  };
  const TimedRuns library = runs("library", 0.1, {0.05, 0.05, 0});
  TimedRuns file = runs("file", 0.06, {0.05, 0.05, 0.05});
  const Comparison fair = compare("work", file, library);
  CHECK(fair.whyTimedWhole.empty());
  CHECK(fair.speedRatio() == 1);

  const Comparison waiting = compare("work", runs("file", 0.06, {0, 0, 0.05}), library);
  CHECK(waiting.whyTimedWhole.text() == "file waits, allocates or computes on the host");
  CHECK(waiting.baseline.medianMilliseconds == 0.1);
  CHECK(waiting.wholeSpeedRatio == fair.wholeSpeedRatio);  // A wait costs no marks.

  CHECK(compare("work", runs("file", 0.5, {0.05}), library).measured.medianMilliseconds == 0.5);
  CHECK(compare("work", file, runs("library", 0.1, {0})).measured.medianMilliseconds == 0.06);
  file.createsStreams = true;
  CHECK(compare("work", file, library).whyTimedWhole.text() == "file uses streams of its own");
  file.timing.includesHost = true;
  CHECK(compare("work", file, library).whyTimedWhole.text() == "the host's work is part of this task");
}

TEST_CASE("a time that cannot be true is refused") {
  const double gpu = 3e12;
  CHECK(!implausibility(Timing{4e9, 0, {1, 1, 1}, {1.1, 1.1, 1.1}, 1}, gpu));  // A tuned kernel beats the plain one.
  CHECK(!implausibility(Timing{3e9, 0, {1.1, 1.1, 1.1}, {1.2, 1.2, 30}, 1}, gpu));
  CHECK_CONTAINS(implausibility(Timing{3e9, 0, {2, 2, 2}, {9, 9, 9}, 1}, gpu).value_or(""), "the judge's own clock");
  CHECK_CONTAINS(implausibility(Timing{3e9, 0, {0, 0, 0}, {0.1, 0.1, 0.1}, 1}, gpu).value_or(""), "own clock");
  CHECK_CONTAINS(implausibility(Timing{3e9, 0, {0.3, 0.3}, {0.4, 0.4}, 1}, gpu).value_or(""), "memory can move");
}

TEST_CASE("the whole course's benchmarks take each lab's fastest file") {
  std::vector<BenchEntry> entries = fastestFilesOf(loadCourse(LABS_FOLDER));
  auto filesOf = [&](const std::string& lab) {
    std::string names;
    for (const BenchEntry& entry : entries) {
      if (entry.lab.name != lab) continue;
      for (const Path& file : entry.files) names += file.filename().string() + ' ';
    }
    return names;
  };
  CHECK(filesOf("hello") == "");
  CHECK(filesOf("vector-add") == "");
  CHECK(filesOf("coalescing") == "solution.cu ");
  CHECK(filesOf("transpose") == "tuned.cu ");
  CHECK(filesOf("tensor-cores") == "tuned.cu hopper.cu ");
}

TEST_CASE("an epilogue is built for its own architecture, and skipped anywhere else") {
  Lab lab{.epilogues = {{"labs/hopper.cu", "cuda", "sm_90a", {"a Hopper GPU", ""}}}};
  Target hopper{.backend = "cuda", .architecture = "sm_90"};
  CHECK(targetToBuildFor(lab, "my/hopper.cu", hopper).architecture == "sm_90a");
  CHECK(targetToBuildFor(lab, "tuned.cu", hopper).architecture == "sm_90");
  for (const Target& other :
       {Target{.backend = "cuda", .architecture = "sm_100"}, Target{.backend = "sim", .architecture = "sm_90"},
        Target{.backend = "hip", .architecture = "gfx90a"}}) {
    CHECK_CONTAINS(errorOf([&] { targetToBuildFor(lab, "hopper.cu", other); }), "it needs a Hopper GPU");
    CHECK(!reasonToSkip(lab, "tuned.cu", other));
  }
}

TEST_CASE("parallel tasks each run once, and an error comes back") {
  std::atomic<int> done = 0;
  std::vector<std::function<void()>> tasks(100, [&] { ++done; });
  runInParallel(tasks);
  CHECK(done == 100);
  tasks[50] = [] { throw Error("no room"); };
  CHECK(errorOf([&] { runInParallel(tasks); }) == "no room");
}
