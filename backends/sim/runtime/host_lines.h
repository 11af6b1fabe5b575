// Finds the line of the user's host code that made a call.
#pragma once

#include <map>
#include <optional>

#include "machine/memory_map.h"
#include "ptx/program.h"

namespace gpulab::sim {

Place currentHostPlace();

// Whether a range starts in one frame of this thread's stack and ends in another, as no variable does.
bool crossesStackFrames(Address begin, std::size_t bytes);

class HostLines {
 public:
  // The innermost frame that is the user's own. Empty if there is none with line information.
  const std::optional<SourceLine>& lineOf(const CallStack& stack);

 private:
  std::map<CallStack, std::optional<SourceLine>> known;
};

}  // namespace gpulab::sim
