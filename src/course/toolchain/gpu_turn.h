// Lets one user's gpulab processes share a GPU: any number may check at once, but one that times has it alone.
#pragma once

#include "base/system/descriptor.h"

namespace gpulab::course {

class GpuTurn {
 public:
  // Waits for the turn, which lasts as long as this object.
  explicit GpuTurn(bool alone);

 private:
  Descriptor lock_;
};

}  // namespace gpulab::course
