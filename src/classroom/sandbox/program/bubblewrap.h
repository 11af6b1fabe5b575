#pragma once

#include "classroom/sandbox/policy.h"

namespace gpulab::classroom {

// What goes in front of a command, to run it as process 1 of new namespaces that hold only the policy's files.
std::vector<std::string> bubblewrapCommand(const Policy& policy);

}  // namespace gpulab::classroom
