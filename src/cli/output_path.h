#pragma once

#include <string>
#include <vector>

#include "base/system/files.h"

namespace gpulab::cli {

// Throws Error unless `option` can write this file and lose no other work. `gpulab run --html a.cu b.cu` is an easy
// slip, so the name must have one of the extensions, and so must that of a link's target.
void requireOutputPath(const std::string& option, const Path& file, const std::vector<std::string>& extensions);

}  // namespace gpulab::cli
