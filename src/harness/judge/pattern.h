// Says what the wrong elements of an output have in common, which usually points at the bug.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/language/phrase.h"

namespace gpulab::harness {

struct Mismatches {
  std::vector<std::size_t> indices{};  // Ascending, and not empty.
  std::size_t unwritten = 0;
  std::size_t zero = 0;
  std::size_t notANumber = 0;
};

// "the last 24 elements were never written", "the last 3 columns are zero", "7 of the 100 elements are wrong"
Phrase describePattern(const Mismatches& mismatches, const std::vector<std::size_t>& extents);

}  // namespace gpulab::harness
