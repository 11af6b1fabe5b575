// Finds the line of the user's host code that made a call.
#pragma once

#include <map>
#include <optional>

#include "base/system/files.h"
#include "machine/memory_map.h"
#include "ptx/code/program.h"

namespace gpulab::sim {

class HostLines {
 public:
  explicit HostLines(Path program) : program(std::move(program)) {}

  // The innermost frame that is the user's own. Empty if there is none with line information.
  const std::optional<SourceLine>& lineOf(const CallStack& stack);

 private:
  Path program;
  std::map<CallStack, std::optional<SourceLine>> known;
};

}  // namespace gpulab::sim
