// Copies for JPlag, which skips .cu files and whose C++ grammar has none of CUDA's additions.
#pragma once

#include <string>

namespace gpulab::classroom {

// `kernel<<<grid, block>>>(x)` becomes `kernel(grid, block)(x)`, and qualifiers become spaces.
// Lines and columns stay as they are.
std::string asPlainCpp(const std::string& source);

}  // namespace gpulab::classroom
