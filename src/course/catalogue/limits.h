// A lab's bounds on the simulator's counters. The test checks the result, and the limits check how it was computed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/toml/toml_table.h"
#include "harness/protocol/job.h"
#include "schema/sim_report.h"

namespace gpulab::course {

struct Limit {
  std::string name{};
  std::string counter{};
  std::string per{};  // Empty, or what the counter is divided by.
  std::optional<double> atMost{};
  std::optional<double> atLeast{};
  double fromBytes = 1 << 16;  // Smaller calls are dominated by boundary effects, so they are not checked.
  Text why{};
  std::string partOf{};  // The name of another limit. Turning that one off also turns this one off.

  bool appliesTo(const harness::CallRecord& call) const {
    return static_cast<double>(call.inputBytes + call.outputBytes) >= fromBytes;
  }
};

// Applies the file's [limits.NAME] tables, which add a limit, change an inherited one, or turn it off.
std::vector<Limit> readLimits(const TomlTable& file, std::vector<Limit> inherited);

// Whether the simulator must profile, which takes a second build of the kernels.
bool needsCounters(const std::vector<Limit>& limits);

// Whether a limit is on registers, spills or the stack, which only NVIDIA's assembler knows.
bool needsPtxas(const std::vector<Limit>& limits);

// If some launch has no figures from ptxas, returns a note that names the limits that could not be checked.
std::optional<Phrase> uncheckedWithoutPtxas(const std::vector<Limit>& limits, const report::SimReport& simulator);

// The call's figure for each bound of each limit that applies to it.
std::vector<harness::Figure> figuresOf(const std::vector<Limit>& limits, const harness::CallRecord& call);

// A finding of kind "limit" for the first limit that the call breaks.
std::optional<report::Finding> brokenLimit(const std::vector<Limit>& limits, const harness::CallRecord& call);

}  // namespace gpulab::course
