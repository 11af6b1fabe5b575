#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// The prefix that runs a command as PID 1 in new namespaces, which contain only the policy's files.
std::vector<std::string> bubblewrapCommand(const Policy& policy);

}  // namespace gpulab::sandbox
