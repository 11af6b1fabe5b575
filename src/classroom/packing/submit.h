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

// Packs the named labs, or all labs if none is named. It also packs the work in a lab that cannot be loaded, because
// the teacher's copy of that lab may be intact. Throws Error if there is no work at all, or if `zip` exists and is not
// an earlier submission.
Packed packSubmission(const course::Workspace& workspace, const std::vector<std::string>& named, const Path& zip);

}  // namespace gpulab::classroom
