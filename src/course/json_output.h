// The JSON that outside scripts read. docs/commands.md describes it.
#pragma once

#include <string>
#include <vector>

#include "course/bench/bench.h"
#include "course/catalogue/catalogue.h"
#include "course/check/outcome.h"
#include "course/workspace/workspace.h"

namespace gpulab::course {

std::string reportJson(const Outcome& outcome);
std::string reportJson(const BenchResults& results);
std::string catalogueJson(const std::vector<Lab>& labs, const std::optional<Workspace>& workspace);

// Call before the work: throws Error if a report cannot go there, or would replace something that is not a report.
void requireReportPath(const Path& file);

}  // namespace gpulab::course
