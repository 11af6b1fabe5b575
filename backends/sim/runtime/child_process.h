// Runs the tools that the runtime needs while the program is running.
#pragma once

#include <string>
#include <vector>

namespace gpulab::sim {

struct ChildResult {
  int status = -1;  // -1 if it could not start, or was killed.
  std::string output;
};

enum class ChildErrors : bool { Dropped, InOutput };

ChildResult runChild(std::vector<std::string> command, ChildErrors errors);

}  // namespace gpulab::sim
