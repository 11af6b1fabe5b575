// A student's folder. docs/student-guide.md shows what is in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/catalogue/catalogue.h"

namespace gpulab::course {

class Workspace {
 public:
  static constexpr const char* marker = "gpulab.toml";

  explicit Workspace(const Path& folder) : folder_(absolute(folder).lexically_normal()) {}

  // The workspace that holds the current folder. `here` throws Error if there is none.
  static std::optional<Workspace> find();
  static Workspace here();

  const Path& folder() const { return folder_; }
  Path ownData() const { return folder_ / ".gpulab"; }
  Path outsideLabs() const { return ownData() / "labs"; }

  // Those that gpulab.toml names, or else the whole course; then the teacher's labs that it does not name.
  std::vector<Lab> labs() const;
  std::optional<Lab> labOfCurrentFolder() const;

  // Both as the student would type them.
  Path fileOf(const Lab& lab) const;
  Path handoutOf(const Lab& lab) const;

  // The lab's file, and the headers that the student has put beside it.
  std::vector<Path> sourcesOf(const Lab& lab) const;

 private:
  Path folder_;
};

// The workspace's lab of that name, or else as openLab.
Lab openLabHere(const std::string& nameOrFolder);

// The student's file for a lab: in the workspace around the current folder, or else in that folder itself.
Path studentFile(const Lab& lab);

}  // namespace gpulab::course
