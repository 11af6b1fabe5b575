// The first process inside the sandbox. It forks a child, which confines itself and runs the command.
// Then it reports how the command ended.
#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// A pipe to the supervisor. Its first line is the command's wait status, or else why the command never ran.
constexpr int endingDescriptor = 9;

// The sandbox program's first argument when bubblewrap starts it.
constexpr const char* insideFlag = "--inside";

// If we kept our copies open, the judge would not see end-of-file when the command closes its own.
void closeCommandsDescriptors(const Policy& policy);

// In bubblewrap mode, this first runs the sandbox program again inside bubblewrap.
[[noreturn]] void enterSandbox(const Policy& policy);

[[noreturn]] void runInside(const Policy& policy);

}  // namespace gpulab::sandbox
