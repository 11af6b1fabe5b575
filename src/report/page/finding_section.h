#pragma once

#include <vector>

#include "report/facts/source_files.h"
#include "report/page/html.h"
#include "schema/finding.h"

namespace gpulab::report {

Html findingSection(const std::vector<Finding>& findings, SourceFiles& sources);

}  // namespace gpulab::report
