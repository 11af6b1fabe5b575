#pragma once

#include <vector>

#include "report/launch.h"
#include "report/page/html.h"

namespace gpulab::report {

// For each operation, the earliest step at which it can run: one after all that it waits for.
std::vector<std::size_t> earliestSteps(const std::vector<Operation>& operations);

// A row for each stream and a column for each step.
Html timelineSection(const std::vector<Operation>& operations);

}  // namespace gpulab::report
