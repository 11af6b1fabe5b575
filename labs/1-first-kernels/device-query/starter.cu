#include <gpu/gpu.h>

#include "lab.h"

DeviceSummary describeDevice() {
  gpuDeviceProp device;
  GPU_CHECK(gpuGetDeviceProperties(&device, 0));

  DeviceSummary summary{};
  summary.major = device.major;
  summary.minor = device.minor;
  // TODO: copy multiprocessors, warpSize, maxThreadsPerBlock and the two sizes of shared memory from `device`.

  // TODO: work out warpsPerMultiprocessor, residentThreads, memoryGibibytes and gigabytesPerSecond.
  return summary;
}
