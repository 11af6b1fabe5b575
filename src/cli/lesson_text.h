// Output about a student's progress that several commands share.
#pragma once

#include <cstdio>

#include "course/check/check.h"
#include "course/workspace/progress.h"

namespace gpulab::cli {

// Wrapped to the terminal's width.
void printParagraph(const std::string& text, const std::string& margin = "", std::FILE* stream = stdout);

// "[######------] 3 of 40 labs passed"
std::string progressBar(const course::Workspace& workspace, const std::vector<course::Lab>& labs);

// Prints the outcome, and records a pass if the file is the workspace's. Unless the user chose the backend, a lab that
// needs what the GPU lacks runs in the simulator.
course::Outcome checkAndRecord(const course::Lab& lab, const Path& file, const course::Target& target,
                               const course::CheckOptions& options);

// The first `level` hints, or else one more than the student has seen. Returns how many remain.
std::size_t printHints(const course::Lab& lab, std::optional<std::size_t> level);

}  // namespace gpulab::cli
