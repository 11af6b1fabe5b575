// Outcomes as text. Verdicts go to standard output; the compiler's messages and findings go to standard error.
#pragma once

#include <string>

#include "course/check/outcome.h"

namespace gpulab::cli {

void printCompilerMessages(const std::string& messages);
// The report has the source of what was compiled at run time.
void printFindings(const std::vector<report::Finding>& findings, const report::SimReport& report);

// One line: "pass  <name>" or "FAIL  <name>".
void printVerdictLine(bool passed, const std::string& name);

// "transpose: transpose.cu on NVIDIA H100"
void printHeading(const std::string& subject, const course::Target& target);

// All of a check or a bench, after its heading.
void printLabOutcome(const course::Outcome& outcome);

}  // namespace gpulab::cli
