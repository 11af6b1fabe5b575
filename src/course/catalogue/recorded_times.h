// A lab's times.toml: what its own files take on its benchmarks for the simulator. `gpulab verify` writes it.
#pragma once

#include <string>
#include <vector>

#include "course/catalogue/catalogue.h"

namespace gpulab::course {

constexpr const char* recordedTimesFile = "times.toml";

struct RecordedTime {
  std::string file{};
  std::string benchmark{};  // Its name in English.
  double wholeMilliseconds = 0;
  double deviceMilliseconds = 0;  // Without the host's part. It is 0 if that part counts.
  double kernelMilliseconds = 0;  // Only for an estimate.

  bool operator==(const RecordedTime&) const = default;
};

// The times on one GPU, real or simulated.
struct RecordedRun {
  std::string device{};
  bool isEstimate = false;
  std::string fingerprint{};  // Of the sources that the times are for.
  std::vector<RecordedTime> times{};

  const RecordedTime* find(const std::string& file, const std::string& benchmark) const;
};

std::vector<RecordedRun> readRecordedRuns(const TomlTable& file);
// Empty if the lab has no such file.
std::vector<RecordedRun> recordedRunsOf(const Lab& lab);
std::string recordedRunsText(const std::vector<RecordedRun>& runs);

}  // namespace gpulab::course
