// A readers-writer lock on the GPU, for one user's gpulab processes. Checks share it, and a benchmark holds it alone.
#pragma once

#include "base/system/descriptor.h"

namespace gpulab::course {

class GpuLock {
 public:
  // Waits for the lock, and holds it until this object is destroyed.
  explicit GpuLock(bool alone);

 private:
  Descriptor lock_;
};

}  // namespace gpulab::course
