// Reads the user's source around a finding, so that its advice suits what the code already does.
#pragma once

#include "observers/finding.h"

namespace gpulab::sim {

// False if the file cannot be read.
bool sourceShows(Evidence evidence, const SourceLine& line);

}  // namespace gpulab::sim
