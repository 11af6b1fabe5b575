#pragma once

#include <string>
#include <vector>

#include "base/text/palette.h"
#include "report/facts/source_files.h"
#include "schema/launch.h"

namespace gpulab::report {

// Each kernel's time and what limits it, and then the counters by kernel and by source line, with advice and a key to
// the terms.
std::string profileText(const std::vector<Launch>& launches, SourceFiles& sources, const Palette& palette);

}  // namespace gpulab::report
