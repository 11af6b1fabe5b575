// What a limit can bound: the simulator's counters, and some other facts of a call.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/protocol/job.h"
#include "schema/sim_report.h"

namespace gpulab::course {

// The estimated time of a benchmark's kernels, over that of the solution's.
constexpr std::string_view timeAgainstSolution = "time_against_solution";

std::vector<std::string_view> quantityNames();

// `simulator` is the simulator's report for this call. Returns nothing if the quantity was not measured.
std::optional<double> quantityOf(std::string_view name, const harness::CallRecord& call,
                                 const report::SimReport& simulator);

// A plural, for a sentence: "bytes of input".
Phrase wordsForQuantity(std::string_view name);

std::string amountOf(std::string_view name, double value);

// These are false for an empty name.
bool needsProfile(std::string_view name);
bool comesFromPtxas(std::string_view name);

}  // namespace gpulab::course
