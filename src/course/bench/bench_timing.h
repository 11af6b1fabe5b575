// From a benchmark's raw times to figures that can be trusted.
#pragma once

#include <optional>
#include <string>

#include "course/catalogue/recorded_times.h"
#include "course/check/outcome.h"

namespace gpulab::course {

// The runs of one benchmark, by the file or by its baseline.
struct TimedRuns {
  Phrase name;
  harness::Timing timing;
  bool createsStreams = false;  // The device's timer may then miss some of the work.
};

// Compares the device's times if neither does significant work on the host, and otherwise the times of the whole calls.
Comparison compare(const Phrase& work, const TimedRuns& file, const TimedRuns& baseline);

// The median times of a benchmark, whose name is that of the runs.
RecordedTime recordedTimeOf(const TimedRuns& runs, const std::string& file);

// Why a timing cannot be true, if it cannot.
std::optional<Phrase> implausibility(const harness::Timing& timing, double peakBytesPerSecond);

}  // namespace gpulab::course
