// How close a run's kernels come to the hardware's limits. Each file is shown by its first benchmark.
#pragma once

#include "course/bench/bench.h"
#include "report/page/html.h"

namespace gpulab::course {

// Operations a second against operations a byte, for the work that states both. Empty if none does.
report::Html rooflinePicture(const BenchResults& results);

// Plots bandwidth against the memory's peak, for the memory-bound benchmarks. Empty if there are none.
report::Html bandwidthPicture(const BenchResults& results);

}  // namespace gpulab::course
