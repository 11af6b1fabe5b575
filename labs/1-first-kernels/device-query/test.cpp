#include <harness/test.h>

#include "lab.h"

// The tolerance leaves whole numbers exact, and allows for arithmetic in float.
static void checkField(const char* name, double reported, double truth) {
  if (std::abs(reported - truth) <= 1e-6 * truth) return;
  FAIL_BECAUSE("{} should be {:.7g} on this device, but is {:.7g}", name, truth, reported);
}

static void checkProperties() {
  DeviceSummary summary = CALL(describeDevice).value;
  DeviceFacts device = testedDevice();
  checkField("major", summary.major, device.major);
  checkField("minor", summary.minor, device.minor);
  checkField("multiprocessors", summary.multiprocessors, device.multiprocessors);
  checkField("warpSize", summary.warpSize, device.warpSize);
  checkField("maxThreadsPerBlock", summary.maxThreadsPerBlock, device.maxThreadsPerBlock);
  checkField("sharedBytesByDefault", summary.sharedBytesByDefault, device.sharedBytesPerBlock);
  checkField("sharedBytesAtMost", summary.sharedBytesAtMost, device.mostSharedBytesPerBlock);
}

static void checkThreads() {
  DeviceSummary summary = CALL(describeDevice).value;
  DeviceFacts device = testedDevice();
  int threads = device.maxThreadsPerMultiprocessor, warps = threads / device.warpSize;
  checkField("warpsPerMultiprocessor", summary.warpsPerMultiprocessor, warps);
  checkField("residentThreads", summary.residentThreads, threads * device.multiprocessors);
}

static void checkMemory() {
  DeviceSummary summary = CALL(describeDevice).value;
  DeviceFacts device = testedDevice();
  checkField("memoryGibibytes", summary.memoryGibibytes, std::ldexp(device.memoryBytes, -30));
  checkField("gigabytesPerSecond", summary.gigabytesPerSecond, device.bytesPerSecond / 1e9);
}

// Every field but maxThreadsPerBlock differs between two of these.
static void onEveryDevice(void (*check)()) { onDevices({"t4", "rtx4090", "mi250x"}, check); }

TEST_CASE("reads the device's properties") { onEveryDevice(checkProperties); }

TEST_CASE("works out how many warps and threads it holds") { onEveryDevice(checkThreads); }

TEST_CASE("works out the size and the speed of its memory") { onEveryDevice(checkMemory); }
