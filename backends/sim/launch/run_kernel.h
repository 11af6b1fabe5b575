// Runs one launch of a kernel to its end.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

struct UsedBuffer {
  Address begin = 0;
  bool wasRead = false;
  bool wasWritten = false;
};

struct LaunchResult : Observations {
  Fault fault = Fault::none;
  std::string output;
  std::vector<UsedBuffer> buffers{};
  std::vector<ChildLaunch> children{};
  std::uint64_t steps = 0;
};

LaunchResult runKernel(Gpu& gpu, Origins& origins, const Launch& launch);

}  // namespace gpulab::sim
