// Headers, and the #include lines that name them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/system/files.h"

namespace gpulab {

// Judged by its suffix, in any letter case.
bool isHeaderName(std::string_view name);

// The name in each #include "name", as a view into the source.
std::vector<std::string_view> quotedIncludes(std::string_view source);

// Paths are relative to the folder that was searched.
struct IncludedFiles {
  struct Outside {
    Path includer;
    std::string written;
  };

  std::set<Path> inside{};
  std::vector<Outside> outside{};  // These exist, but not within the folder. They are not followed.
};

// The files `roots` of the folder, and all that they include, directly or not. A file that does not exist is left out:
// the compiler may find it on its include path.
IncludedFiles followIncludes(const Path& folder, const std::vector<Path>& roots);

}  // namespace gpulab
