#pragma once

#include <vector>

#include "report/page/html.h"
#include "schema/launch.h"

namespace gpulab::report {

// A row for each stream, with its operations to scale. Empty if their times were not estimated.
Html timelineSection(const std::vector<Operation>& operations);

}  // namespace gpulab::report
