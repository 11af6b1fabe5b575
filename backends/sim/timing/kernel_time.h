// Estimates how long a launch takes, and why.
#pragma once

#include "timing/l2_cache.h"
#include "timing/ledger.h"

namespace gpulab::sim {

struct KernelTime {
  double seconds = 0;  // Without the cost of the launch.
  Limiter limitedBy = Limiter::launch;
  double gpuShare = 1;  // How much of the GPU it needs. Kernels in other streams can have the rest.
  double dramBytes = 0;
  std::vector<double> shareBySite;  // Of the cycles of whatever limits it.
};

// The times of one trace. They differ only with what the launch found in L2.
using KnownTimes = std::vector<std::pair<std::vector<DramTraffic>, KernelTime>>;

KernelTime estimateKernel(const DeviceProfile& profile, const GpuTiming& timing, L2Cache& l2, const Launch& launch,
                          LaunchTrace& trace, KnownTimes& known);

}  // namespace gpulab::sim
