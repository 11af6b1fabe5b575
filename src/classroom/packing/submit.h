// Packs a student's work: each <lab>/<lab>.cu, the headers that it includes, and the student's other small files.
#pragma once

#include "classroom/packing/own_files.h"
#include "course/workspace/progress.h"

namespace gpulab::classroom {

struct PackedLab {
  std::string name;
  std::optional<course::Stage> stage{};  // Nothing if its file is missing.
};

struct Packed {
  std::vector<PackedLab> labs{};
  OwnFiles ownFiles{};
  std::vector<std::string> warnings{};
};

// Packs the labs that are named, or else all. The work in a broken lab is packed too, since the teacher's copy of the
// lab may be whole. Throws Error if there is no work at all, or if `zip` is anything but an earlier submission.
Packed packSubmission(const course::Workspace& workspace, const std::vector<std::string>& named, const Path& zip);

}  // namespace gpulab::classroom
