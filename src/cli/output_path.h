#pragma once

#include <string>
#include <vector>

#include "base/system/files.h"

namespace gpulab::cli {

// Throws Error unless `option` can write this file without overwriting other work. It is easy to type `gpulab run
// --html a.cu b.cu` by mistake, so the name must have one of the extensions. If it is a link, so must its target.
void requireOutputPath(const std::string& option, const Path& file, const std::vector<std::string>& extensions);

}  // namespace gpulab::cli
