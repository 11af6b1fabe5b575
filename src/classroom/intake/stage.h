// Lays out a student's answer to a lab as the grader takes it: <lab>.cu, with its headers beside it.
#pragma once

#include "classroom/intake/upload.h"

namespace gpulab::classroom {

// Returns the text as UTF-8.
std::string sourceText(const Upload& upload);

// Writes `main` to `file`, and writes the uploads that it includes beside it. Rewrites the #include lines to match.
// Returns the included uploads.
std::vector<const Upload*> stageAnswer(const Upload& main, const std::vector<Upload>& uploads, const Path& file);

}  // namespace gpulab::classroom
