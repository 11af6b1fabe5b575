#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpulab {

// In lower case, so that vector_add and VectorAdd are vector-add.
std::string lettersAndDigits(const std::string& name);

// The name that was probably meant, if one is close enough.
std::optional<std::string> closestName(const std::string& typed, const std::vector<std::string>& names);

}  // namespace gpulab
