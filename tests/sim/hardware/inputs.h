// The inputs of each case. They are made the same way on every host, so only the results need to be stored.
#pragma once

#include <cstdint>
#include <optional>

#include "arithmetic/float_format.h"
#include "cases.h"

namespace gpulab::hardware {

// The values of one operand, for each sample.
using Column = std::vector<std::uint64_t>;

// Combinations of edge values, and then random ones: `density` times the usual number. Whole warps.
std::vector<Column> makeInputs(const Case& testCase, int density);

// Nothing for an integer type. For a pair, the format of each half.
std::optional<sim::FloatFormat> floatFormatOf(const std::string& type);

}  // namespace gpulab::hardware
