// The device that the student's code runs on.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace gpulab::harness {

struct DeviceFacts {
  int major, minor;
  int multiprocessors;
  int warpSize;
  int maxThreadsPerBlock;
  int maxThreadsPerMultiprocessor;
  std::uint64_t sharedBytesPerBlock;
  std::uint64_t mostSharedBytesPerBlock;  // For a kernel that opts in.
  std::uint64_t memoryBytes;
  double bytesPerSecond;  // From the clock and the width of the memory. It is too low on many AMD GPUs.
};

// Queried in a separate process, which runs none of the student's code.
DeviceFacts testedDevice();

bool isSimulated();

// Runs `test` on the current device and then, in the simulator, on each of these profiles, such as "t4". This catches a
// file that hard-codes one device's numbers.
void onDevices(const std::vector<std::string>& profiles, const std::function<void()>& test);

}  // namespace gpulab::harness
