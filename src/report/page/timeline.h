#pragma once

#include <vector>

#include "report/page/html.h"
#include "schema/launch.h"

namespace gpulab::report {

// For each operation, the earliest step at which it can run: one after all that it waits for.
std::vector<std::size_t> earliestSteps(const std::vector<Operation>& operations);

// A row for each stream and a column for each step.
Html timelineSection(const std::vector<Operation>& operations);

}  // namespace gpulab::report
