// A lab's bounds on the simulator's counters. The test checks the result, and the limits check how it was computed.
#pragma once

#include <map>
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

  std::vector<report::Limiter> except{};  // For a limit on time: launches that these limit do not count.
  bool isAdvice = false;                  // Breaking it gets a note, and no verdict.
  bool isGuard = false;  // It is one of the course-wide limits, which check that the kernels did the work.

  bool isOnTime() const;
  bool appliesTo(const harness::CallRecord& call) const;
};

// Applies the file's [limits.NAME] tables, which add a limit, change an inherited one, or turn it off.
std::vector<Limit> readLimits(const TomlTable& file, std::vector<Limit> inherited);
// The limits of course.toml.
std::vector<Limit> readGuards(const TomlTable& course);

// Whether the simulator must profile, which takes a second build of the kernels.
bool needsCounters(const std::vector<Limit>& limits);

// Whether a limit is on registers, spills or the stack, which only NVIDIA's assembler knows.
bool needsPtxas(const std::vector<Limit>& limits);

// If some launch has no figures from ptxas, returns a note that names the limits that could not be checked.
std::optional<Phrase> uncheckedWithoutPtxas(const std::vector<Limit>& limits, const report::SimReport& simulator);

// The call's figure for each bound of each limit that applies to it.
std::vector<harness::Figure> figuresOf(const std::vector<Limit>& limits, const harness::CallRecord& call);

// A note for each piece of advice that the call goes against, by the name of its limit.
std::map<std::string, Phrase> adviceOn(const std::vector<Limit>& limits, const harness::CallRecord& call);
// A finding of kind "limit" for the first limit that the call breaks.
std::optional<report::Finding> brokenLimit(const std::vector<Limit>& limits, const harness::CallRecord& call);
// Gives the case the verdict `limit` if one of its calls breaks one, and adds the finding to `simulator`.
void applyLimits(const std::vector<Limit>& limits, harness::CaseResult& result, report::SimReport& simulator);

}  // namespace gpulab::course
