// Finds what a student has written besides the labs' code, such as answers.md, a report or pictures.
#pragma once

#include <map>
#include <set>

#include "course/workspace/workspace.h"

namespace gpulab::classroom {

// Paths are relative to the workspace.
struct OwnFiles {
  std::set<Path> toPack{};
  std::map<std::string, std::set<Path>> leftOut{};  // Grouped by the reason. A folder's name ends with a slash.
  std::set<Path> otherPrograms{};                   // These are left out too.
};

// Classifies each file in the workspace, except those in `skipped` and those that gpulab wrote and nobody changed. The
// files of any lab that is not among `labs` are left out.
OwnFiles findOwnFiles(const course::Workspace& workspace, const std::set<std::string>& labs,
                      const std::set<Path>& skipped);

}  // namespace gpulab::classroom
