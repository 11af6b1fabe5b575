// Times files beside their labs' baselines, on a GPU.
#pragma once

#include <functional>

#include "course/check/check.h"

namespace gpulab::course {

// A lab, and the files to time beside one timing of its baseline.
struct BenchEntry {
  Lab lab;
  std::vector<Path> files;
};

// What has no figures for a reason other than the file itself.
struct Untimed {
  std::string lab;
  Path file;
  std::string reason;
  bool isFault = false;  // Of the installation or the machine. Otherwise the device just lacks something.
};

struct BenchResults {
  Target target{};
  double peakFlopsPerSecond = 0;  // Of FP32 multiply-adds, if it was measured.
  std::vector<Outcome> outcomes{};
  std::vector<Untimed> untimed{};

  // The worst of them all, as in Outcome.
  int exitStatus() const;
};

bool hasBenchmark(const Lab& lab);

// Those of the labs that have a benchmark, each with its tuned.cu or else its solution.cu, and its epilogues.
std::vector<BenchEntry> fastestFilesOf(const std::vector<Lab>& labs);

// Builds and checks everything in parallel, and then times one file at a time; nothing that is wrong is timed.
// `onTiming` hears of each lab as its turn comes. Throws Error on the simulator.
BenchResults benchLabs(const std::vector<BenchEntry>& entries, const Target& target, const CheckOptions& options,
                       const std::function<void(const Lab&)>& onTiming);

// The same for one file. Throws Error where that would be Untimed.
Outcome benchLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options);

// Runs a kernel of nothing but FP32 multiply-adds. Zero if it fails, which only costs a picture its roof.
double measurePeakFlops(const Target& target);

}  // namespace gpulab::course
