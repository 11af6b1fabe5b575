#pragma once

#include <vector>

#include "report/finding.h"
#include "report/page/html.h"
#include "report/source_files.h"

namespace gpulab::report {

Html findingSection(const std::vector<Finding>& findings, SourceFiles& sources);

}  // namespace gpulab::report
