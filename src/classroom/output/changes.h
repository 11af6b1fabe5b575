// What a regrade has changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/system/files.h"

namespace gpulab::classroom {

// Returns a message for each student whose marks differ between two grades.csv files. Returns nothing if `before` is
// missing, or no longer has the expected columns.
std::optional<std::vector<std::string>> changedMarks(const Path& before, const Path& after);

// Whether both folders exist, and differ in their files.
bool filesDiffer(const Path& first, const Path& second);

}  // namespace gpulab::classroom
