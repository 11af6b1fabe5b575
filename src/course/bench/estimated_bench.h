// `bench` in the simulator: a file's estimated times, beside those that are recorded with its lab.
#pragma once

#include "course/bench/peaks.h"
#include "course/catalogue/recorded_times.h"
#include "course/check/check.h"

namespace gpulab::course {

// A file with right results gets its times even if it breaks a limit, since the student wants to know how slow it is.
Outcome estimateLab(const Lab& lab, const Path& file, const Target& target, const CheckOptions& options);

// The limits of the simulated GPU, as the launches of these outcomes state them.
Peaks simulatedPeaks(const std::vector<Outcome>& outcomes);

// Adds a recorded time to a comparison, as whole call or device's time like the rest of it.
void addOtherVersion(Comparison& comparison, const Phrase& name, const RecordedTime& time,
                     const std::string& measuredOn = "");

}  // namespace gpulab::course
