// Packs a student's work as <lab>/<lab>.cu, with the headers that it includes.
#pragma once

#include "course/workspace/progress.h"

namespace gpulab::classroom {

struct PackedLab {
  std::string name;
  std::optional<course::Stage> stage{};  // Nothing if its file is missing.
};

struct Packed {
  std::vector<PackedLab> labs{};
  std::vector<std::string> warnings{};  // About other files.
};

// Throws Error if there is no work at all, or if `zip` is anything but an earlier submission.
Packed packSubmission(const course::Workspace& workspace, const std::vector<course::Lab>& labs, const Path& zip);

}  // namespace gpulab::classroom
