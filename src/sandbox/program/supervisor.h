#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// Runs the policy's command in our own process group, and ends as it does. If it passes a limit, or our parent dies,
// the whole group is killed. Limiting its time is up to the parent.
[[noreturn]] void supervise(const Policy& policy);

}  // namespace gpulab::sandbox
