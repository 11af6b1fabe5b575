// Lays out a student's answer to a lab as the grader takes it: <lab>.cu, with its headers beside it.
#pragma once

#include "classroom/intake/upload.h"

namespace gpulab::classroom {

// As UTF-8.
std::string sourceText(const Upload& upload);

// Writes `main` as `file`, and beside it those of `uploads` that it includes, whose #include lines are made to match.
// Returns those.
std::vector<const Upload*> stageAnswer(const Upload& main, const std::vector<Upload>& uploads, const Path& file);

}  // namespace gpulab::classroom
