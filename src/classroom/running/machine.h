#pragma once

#include <string>

#include "course/toolchain/target.h"

namespace gpulab::classroom {

// Describes the GPU's model and features and the compilers' versions, because stored results depend on them. Throws
// Error if this machine has no device for the backend.
std::string describeMachine(const std::string& backend);

// The name and the features of the GPU in such a description.
course::Target gpuIn(const std::string& description);

}  // namespace gpulab::classroom
