// The files that a teacher puts into a workspace. All but the assignment's page lie under .gpulab, where a student
// edits nothing, so a new handout can be unzipped over them. gpulab makes the student's own files from these.
#pragma once

#include <map>
#include <optional>

#include "course/catalogue/catalogue.h"

namespace gpulab::course {

// By their paths within the workspace.
using WorkspaceFiles = std::map<Path, std::string>;

inline constexpr const char* assignmentPage = "ASSIGNMENT.md";
inline constexpr const char* handoutIndexFile = ".gpulab/handout.toml";
inline constexpr const char* teachersLabsFolder = ".gpulab/labs";

struct HandoutIndex {
  std::vector<std::string> labs{};
  std::vector<std::string> teachersLabs{};  // Those of `labs` that are not the course's.
  std::string pageFingerprint{};
};

// Throws Error if the file is damaged.
HandoutIndex readHandoutIndex(const Path& workspace);

WorkspaceFiles filesOfHandout(const std::vector<Lab>& labs, const std::string& page);

// Only what is needed to check and time a student's file, so that no other file of the teacher's is given away.
WorkspaceFiles filesOfTeachersLab(const Lab& lab);

// A TOML array. A lab's name needs no escaping.
std::string labNamesAsToml(const std::vector<std::string>& names);

}  // namespace gpulab::course
