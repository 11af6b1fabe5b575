#pragma once

#include "classroom/sandbox/policy.h"

namespace gpulab::classroom {

// The `stop` for the first limit that the other processes of our group are over, or else null.
const char* limitExceeded(const Policy& policy);

}  // namespace gpulab::classroom
