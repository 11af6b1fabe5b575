#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// From now on this process and its children can open only the policy's files. Throws if the kernel has no Landlock.
void applyLandlock(const Policy& policy);

}  // namespace gpulab::sandbox
