// A digest of a program that stays the same when its names, layout, comments or the order of its functions change.
#pragma once

#include <string>
#include <vector>

namespace gpulab::classroom {

// `sources` are the texts of a file and of its headers, in any order.
std::string shapeDigest(const std::vector<std::string>& sources);

}  // namespace gpulab::classroom
