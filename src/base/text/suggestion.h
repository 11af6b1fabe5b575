#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpulab {

// The name that was probably meant, if one is close enough.
std::optional<std::string> closestName(const std::string& typed, const std::vector<std::string>& names);

}  // namespace gpulab
