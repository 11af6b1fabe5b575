// The labs, as course.toml and each lab.toml describe them. docs/writing-labs.md lists the keys.
#pragma once

#include <string>
#include <vector>

#include "course/limits.h"
#include "course/toml_table.h"

namespace gpulab::course {

// What `bench` compares with: a file that implements lab.h with a vendor's library.
struct Baseline {
  std::string name{};
  Path file{};
  std::string backend{};
  std::vector<std::string> libraries{};
};

struct Lab {
  std::string name{};
  std::string chapter{};
  Path folder{};
  Text title{};
  std::vector<std::string> concepts{};
  double points = 0;
  std::vector<Text> hints{};
  std::vector<std::string> needs{};  // Of deviceFeatures.
  std::vector<std::string> allowedLibraries{};
  std::vector<Limit> limits{};
  std::vector<Baseline> baselines{};
};

Lab loadLab(const Path& folder, const std::vector<Limit>& courseLimits);

// In the course's order.
std::vector<Lab> loadCourse(const Path& labsFolder);

// Throws Error, with the labs' names, if there is none of this name.
Lab findLab(const std::vector<Lab>& labs, const std::string& name);

}  // namespace gpulab::course
