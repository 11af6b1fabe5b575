#include "course/catalogue/recorded_times.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "base/system/error.h"

using namespace gpulab;
using namespace gpulab::course;

namespace {

// The slow way that a lab starts from: its starter, or else its naive version.
const RecordedTime* slowWayIn(const RecordedRun& run, const std::string& benchmark) {
  const RecordedTime* starter = run.find("starter.cu", benchmark);
  return starter != nullptr ? starter : run.find("naive.cu", benchmark);
}

double gainOf(const RecordedTime& slow, const RecordedTime& solution, bool isWhole) {
  return isWhole ? slow.wholeMilliseconds / solution.wholeMilliseconds
                 : slow.deviceMilliseconds / solution.deviceMilliseconds;
}

// The estimated gain over the measured one, or its inverse, for the worst of the lab's benchmarks.
std::optional<double> errorOfGain(const RecordedRun& estimated, const RecordedRun& measured) {
  std::optional<double> worst;
  for (const RecordedTime& solution : estimated.times) {
    const std::array times{slowWayIn(estimated, solution.benchmark), slowWayIn(measured, solution.benchmark),
                           measured.find("solution.cu", solution.benchmark), &solution};
    if (solution.file != "solution.cu" || std::ranges::count(times, nullptr) > 0) continue;
    const bool isWhole = std::ranges::count(times, 0, &RecordedTime::deviceMilliseconds) > 0;
    const double ratio = gainOf(*times[0], solution, isWhole) / gainOf(*times[1], *times[2], isWhole);
    worst = std::max({worst.value_or(1), ratio, 1 / ratio});
  }
  return worst;
}

}  // namespace

TEST_CASE("recorded times come back as they were written, whatever their names") {
  const std::vector<RecordedRun> runs = {{"GPU \"1\"", true, "abc", {{"a\\b.cu", "两个\n'floats'", 1e-5, 0, 2.5}}}};
  ScratchFolder folder;
  const Lab lab{.folder = folder.path()};
  CHECK(recordedRunsOf(lab).empty());
  writeFile(lab.folder / recordedTimesFile, recordedRunsText(runs));
  CHECK(recordedRunsOf(lab).at(0).times == runs[0].times);
  CHECK(recordedRunsOf(lab).at(0).device == runs[0].device);
  writeFile(lab.folder / recordedTimesFile, recordedRunsText({{"GPU", true, "", {{"a.cu", "b", 0}}}}));
  CHECK_THROWS_AS(recordedRunsOf(lab), Error);
}

// `gpulab verify` checks that the recorded estimates are those of today's model.
TEST_CASE("nine labs in ten have an estimated gain within 1.5 times the measured one") {
  int labs = 0, close = 0;
  for (const Lab& lab : loadCourse(LABS_FOLDER)) {
    if (!hasBenchmark(lab)) continue;
    const std::vector<RecordedRun> runs = recordedRunsOf(lab);
    REQUIRE_MESSAGE((!runs.empty() && runs.front().isEstimate), lab.name);
    const std::optional<double> error = runs.back().isEstimate ? std::nullopt : errorOfGain(runs.front(), runs.back());
    if (!error) continue;
    ++labs;
    close += *error < 1.5;
    WARN_MESSAGE(*error < 1.5, lab.name);
  }
  CHECK(labs >= 15);
  CHECK(10 * close >= 9 * labs);
}
