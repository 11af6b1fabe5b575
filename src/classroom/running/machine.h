#pragma once

#include <string>

namespace gpulab::classroom {

// Describes the GPU's model and the compilers' versions, because stored results depend on them. Throws Error if this
// machine has no device for the backend.
std::string describeMachine(const std::string& backend);

}  // namespace gpulab::classroom
