#pragma once

#include "sandbox/policy.h"

namespace gpulab::sandbox {

// Returns the `stop` string for the first limit that the other processes in our group exceed, or null.
const char* limitExceeded(const Policy& policy);

}  // namespace gpulab::sandbox
