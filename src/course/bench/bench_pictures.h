// How close a run's kernels come to the hardware's limits. Each file is shown by its first benchmark.
#pragma once

#include "course/bench/bench.h"
#include "report/page/html.h"

namespace gpulab::course {

// Operations a second against operations a byte, for the work that states both. Empty if none does.
report::Html rooflinePicture(const BenchResults& results);

// Bytes a second beside the memory's limit, for the work that lies left of the roofline's ridge. Empty if none does.
report::Html bandwidthPicture(const BenchResults& results);

}  // namespace gpulab::course
