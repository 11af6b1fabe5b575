// Times files beside their labs' baselines.
#pragma once

#include <functional>

#include "course/bench/peaks.h"
#include "course/check/check.h"

namespace gpulab::course {

// A lab, and the files to time beside one timing of its baseline.
struct BenchEntry {
  Lab lab;
  std::vector<Path> files;
};

// A file that was not timed, for a reason other than an error in the file.
struct Untimed {
  std::string lab;
  Path file;
  std::string reason;
  bool isFault = false;  // The installation or the machine failed. Otherwise the device lacks a feature.
};

struct BenchResults {
  Target target{};
  Peaks peaks{};
  std::vector<Outcome> outcomes{};
  std::vector<Untimed> untimed{};

  // The worst exit status of all files. See Outcome::exitStatus().
  int exitStatus() const;
};

// Those of the labs that have a benchmark, each with its tuned.cu or else its solution.cu, and its epilogues.
std::vector<BenchEntry> fastestFilesOf(const std::vector<Lab>& labs);

// Builds and checks everything in parallel, and then times one file at a time. A file that fails its check is not
// timed. Calls `onTiming` before each lab is timed. The simulator estimates the times: see estimated_bench.h.
BenchResults benchLabs(const std::vector<BenchEntry>& entries, const Target& target, const CheckOptions& options,
                       const std::function<void(const Lab&)>& onTiming);

// The same for one file. Throws Error where that would be Untimed.
Outcome benchLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options);

}  // namespace gpulab::course
