#pragma once

#include <string>
#include <vector>

#include "report/launch.h"
#include "report/palette.h"
#include "report/source_files.h"

namespace gpulab::report {

// The counters by kernel and by source line, with advice and a key to the terms.
std::string profileText(const std::vector<Launch>& launches, SourceFiles& sources, const Palette& palette);

}  // namespace gpulab::report
