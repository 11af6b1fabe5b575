// The first process inside the sandbox. It confines a child that becomes the command, and tells how that ended.
#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// A pipe to the supervisor. Its first line is the command's wait status, or else why the command never ran.
constexpr int endingDescriptor = 9;

// The sandbox program's first argument when bubblewrap starts it.
constexpr const char* insideFlag = "--inside";

// Our copies would keep the judge from seeing that the command has closed its own.
void closeCommandsDescriptors(const Policy& policy);

// Goes through bubblewrap first, in that mode.
[[noreturn]] void enterSandbox(const Policy& policy);

[[noreturn]] void runInside(const Policy& policy);

}  // namespace gpulab::sandbox
