#pragma once

#include <string>
#include <vector>

#include "base/text/palette.h"
#include "report/facts/source_files.h"
#include "schema/finding.h"

namespace gpulab::report {

// In the manner of rustc. Also suits a finding of the caller's own making, such as a counter beyond a lab's limit.
std::string findingText(const Finding& finding, SourceFiles& sources, const Palette& palette);

// Errors before warnings, each followed by a blank line. Of very many, the first few and a count of the rest.
std::string findingsText(const std::vector<Finding>& findings, SourceFiles& sources, const Palette& palette);

// "2 errors and 1 warning", or "no findings".
std::string findingsSummary(const std::vector<Finding>& findings);

// The parts that the HTML page shares.
std::vector<Finding> errorsFirst(std::vector<Finding> findings);
std::string whereItRan(const Finding& finding);  // "in sum, block 3, thread 0"; empty on the host.
std::string howOften(const Finding& finding);    // "happened 1,024 times"; empty for once.

}  // namespace gpulab::report
