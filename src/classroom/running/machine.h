#pragma once

#include <string>

namespace gpulab::classroom {

// What a result depends on besides gpulab and the task: the GPU's model, and the compilers' versions. Throws Error if
// the backend has no device here.
std::string describeMachine(const std::string& backend);

}  // namespace gpulab::classroom
