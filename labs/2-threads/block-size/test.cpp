#include <harness/test.h>

#include <algorithm>

#include "lab.h"

static Observed checkStirred(int n, int rounds) {
  auto in = randomVector<unsigned>(n);
  auto out = outputVector<unsigned>(n);
  auto run = CALL(stirAll, in, out, n, rounds);
  checkEqual(out, [&](int i) {
    unsigned bits = in[i];
    for (int round = 0; round < rounds; ++round) bits = stir(bits);
    return bits;
  });
  return run;
}

// Each bound is well short of the best, so that rounding either way and any usual cap on the grid pass.
static void checkLaunch(int n) {
  Observed run = checkStirred(n, 3);
  if (!run.simulated) return;
  if (run.launches.empty()) FAIL_BECAUSE("no kernel ran: the output must come from the GPU");
  const auto& launch = *std::ranges::max_element(run.launches, {}, [](auto& one) { return one.counters.bytesWritten; });
  long blockSize = launch.block[0] * launch.block[1] * launch.block[2];
  long blocks = launch.grid[0] * launch.grid[1] * launch.grid[2];
  long busyBlocks = std::min(blocks, (n + blockSize - 1) / blockSize);

  DeviceFacts device = testedDevice();
  long lanes = (blockSize + device.warpSize - 1) / device.warpSize * device.warpSize;
  CHECK_LIMIT("whole-warps", atLeast(1.0 * blockSize / lanes, 1),
              "a block of {} threads is not a whole number of warps of {}, so lanes of its last warp are wasted",
              blockSize, device.warpSize);
  long warpsOfWork = (n + device.warpSize - 1) / device.warpSize;
  CHECK_LIMIT("many-blocks", atLeast(2 * busyBlocks, std::min<long>(device.multiprocessors, warpsOfWork)),
              "the blocks with work to do number {}, for {} SMs; launch more blocks, and smaller ones if n is small",
              busyBlocks, device.multiprocessors);
  long resident = long{device.multiprocessors} * device.maxThreadsPerMultiprocessor;
  CHECK_LIMIT("many-threads", atLeast(4 * blocks * blockSize, std::min<long>(n, resident)),
              "the launch has only {} threads, on a GPU that holds {}; launch more blocks", blocks * blockSize,
              resident);
}

TEST_CASE("stirs arrays of any length") {
  for (int n : sizes({1000, 0, 1, 31, 33, 63, 65, 257, 1025, 10'007})) checkStirred(n, arbitraryInt(1, 9));
}

TEST_CASE("fills the GPU with a large array") {
  onDevices({"t4"}, [] {
    DeviceFacts device = testedDevice();
    checkLaunch(device.multiprocessors * device.maxThreadsPerMultiprocessor + arbitraryInt(1, 1000));
  });
}

// Each SM has three warps of work, then one, and then not quite one.
TEST_CASE("spreads a small array over the SMs") {
  onDevices({"t4", "mi250x"}, [] {
    DeviceFacts device = testedDevice();
    int warpForEach = device.multiprocessors * device.warpSize;
    for (int n : {3 * warpForEach, warpForEach, warpForEach * 3 / 4}) checkLaunch(n + arbitraryInt(1, 31));
  });
}

BENCHMARK("2^20 numbers, 256 rounds") {
  measure({}, [] { checkStirred(1 << 20, 256); });
}

BENCHMARK("8192 numbers, 4096 rounds") {
  measure({}, [] { checkStirred(8192, 4096); });
}

SIMULATED_BENCHMARK("2^18 numbers, 128 rounds") {
  measure({}, [] { checkStirred(1 << 18, 128); });
}
