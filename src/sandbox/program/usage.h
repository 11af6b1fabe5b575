#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// The `stop` for the first limit that the other processes of our group are over, or else null.
const char* limitExceeded(const Policy& policy);

}  // namespace gpulab::sandbox
