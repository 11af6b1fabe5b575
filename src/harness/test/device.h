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
  double bytesPerSecond;
};

// From a process of our own, in which none of the student's code runs.
DeviceFacts testedDevice();

bool isSimulated();

// Runs `test` on the device at hand and then, in the simulator, on each of these profiles, such as "t4". No numbers
// that are written into a file can suit them all.
void onDevices(const std::vector<std::string>& profiles, const std::function<void()>& test);

}  // namespace gpulab::harness
