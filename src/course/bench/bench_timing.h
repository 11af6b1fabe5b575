// From a benchmark's raw times to figures that can be trusted.
#pragma once

#include <optional>
#include <string>

#include "course/check/outcome.h"

namespace gpulab::course {

Measurement summarise(const Phrase& name, const harness::Timing& timing);

// Why a timing cannot be true, if it cannot.
std::optional<Phrase> implausibility(const harness::Timing& timing, double peakBytesPerSecond);

}  // namespace gpulab::course
