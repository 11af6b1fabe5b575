// A lab's bounds on what the simulator counts. They check how a result was reached, where a test checks what it is.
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
  double fromBytes = 1 << 16;  // Smaller calls are mostly edges, and are not judged.
  Text why{};
  std::string partOf{};  // Another limit, without which this one is off too.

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

// A note that names those limits, if some launch came without its figures.
std::optional<Phrase> uncheckedWithoutPtxas(const std::vector<Limit>& limits, const report::SimReport& simulator);

// The call's figure for each bound of each limit that applies to it.
std::vector<harness::Figure> figuresOf(const std::vector<Limit>& limits, const harness::CallRecord& call);

// A finding of kind "limit" for the first limit that the call breaks.
std::optional<report::Finding> brokenLimit(const std::vector<Limit>& limits, const harness::CallRecord& call);

}  // namespace gpulab::course
