#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// What goes in front of a command, to run it as process 1 of new namespaces that hold only the policy's files.
std::vector<std::string> bubblewrapCommand(const Policy& policy);

}  // namespace gpulab::sandbox
