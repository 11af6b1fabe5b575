#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// Runs the policy's command in our own process group, and exits with the command's status. If the command exceeds a
// limit, or our parent dies, the whole group is killed. The parent enforces the time limit.
[[noreturn]] void supervise(const Policy& policy);

}  // namespace gpulab::sandbox
