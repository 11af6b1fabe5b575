#pragma once

#include <string>

#include "course/bench/bench.h"

namespace gpulab::course {

// One HTML file that needs nothing else: the roofline, the bandwidths and the table.
std::string benchPage(const BenchResults& results);

}  // namespace gpulab::course
