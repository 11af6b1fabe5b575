#pragma once

#include <string>
#include <vector>

#include "base/text/palette.h"
#include "report/facts/source_files.h"
#include "schema/finding.h"

namespace gpulab::report {

constexpr std::size_t mostFindingsShown = 20;

// Formats a finding in the style of rustc. It also works for findings that the caller creates, such as a broken limit.
std::string findingText(const Finding& finding, SourceFiles& sources, const Palette& palette);

// The same for the story of a wrong value, which has no kind and no help.
std::string explanationText(Finding explanation, SourceFiles& sources, const Palette& palette);

// Lists errors before warnings, each followed by a blank line. If there are many, it shows the first few and a count.
std::string findingsText(const std::vector<Finding>& findings, SourceFiles& sources, const Palette& palette);

// "2 errors and 1 warning", or "no findings".
std::string findingsSummary(const std::vector<Finding>& findings);

// The parts that the HTML page shares.
std::vector<Finding> errorsFirst(std::vector<Finding> findings);
std::string whereItRan(const Finding& finding);  // "in sum, block 3, thread 0"; empty on the host.
std::string howOften(const Finding& finding);    // "happened 1,024 times"; empty for once.

}  // namespace gpulab::report
