// Times a file beside the lab's baseline, on a GPU.
#pragma once

#include "course/check.h"

namespace gpulab::course {

// Checks the file first, and times nothing that is wrong. Throws Error on the simulator.
Outcome benchLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options);

Measurement summarise(const std::string& name, const harness::Timing& timing);

// Why a timing cannot be true, if it cannot.
std::optional<std::string> implausibility(const harness::Timing& timing, const Target& target);

}  // namespace gpulab::course
