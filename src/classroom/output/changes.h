// What a regrade has changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/system/files.h"

namespace gpulab::classroom {

// A sentence for each student whose marks differ between two grades.csv. Returns nothing if `before` is missing, or
// has been edited beyond recognition.
std::optional<std::vector<std::string>> changedMarks(const Path& before, const Path& after);

// Whether both folders exist, and differ in their files.
bool filesDiffer(const Path& first, const Path& second);

}  // namespace gpulab::classroom
