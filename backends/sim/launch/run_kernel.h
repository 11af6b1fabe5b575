// Runs one launch of a kernel to its end.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

struct LaunchResult : Observations {
  Fault fault = Fault::none;
  std::string output;
};

LaunchResult runKernel(Gpu& gpu, Origins& origins, const Launch& launch);

}  // namespace gpulab::sim
