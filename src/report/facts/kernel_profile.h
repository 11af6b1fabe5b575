#pragma once

#include <vector>

#include "schema/launch.h"

namespace gpulab::report {

// The launches of a kernel that have the same grid, block and shared memory.
struct LaunchShape {
  Index3 grid{}, block{};
  std::uint64_t dynamicSharedBytes = 0;
  std::optional<Occupancy> occupancy;
  std::uint64_t launches = 0;
  std::uint64_t instructions = 0;
};

// All the launches of one kernel, summed.
struct KernelProfile {
  std::string name;
  std::string device;
  std::uint64_t warpSize = 32;
  std::uint64_t launches = 0;
  std::vector<LaunchShape> shapes;  // The one that did the most work first.
  Counters counters;
  std::optional<PtxasFigures> ptxas;
  std::optional<Estimate> estimate;  // The limiter is that of the launches that take most of the time.
  std::vector<LineProfile> lines;    // By file and line, each with the worst access of any launch.
};

// In the order of their first launch. Launches without counters are left out.
std::vector<KernelProfile> profileKernels(const std::vector<Launch>& launches);

}  // namespace gpulab::report
