#include <harness/test.h>

#include <algorithm>

#include "lab.h"

using gpulab::report::Launch;

// Of the bytes in flight at full occupancy with one float a thread. At a quarter of that occupancy one float gives
// 0.25, four give 1, and eight give 2.
constexpr double leastGain = 1.5;

static Observed checkScale(int n) {
  auto in = randomVector<float>(n);
  auto out = outputVector<float>(n);
  float factor = randomInt(17, 999) / 8.0F;
  auto run = CALL(scale, in, out, n, factor);
  checkEqual(out, [&](int i) { return afterRounding<float>(double{factor} * in[i]); });
  return run;
}

// What fits on an SM, unless the grid is too small to supply that.
static double residentWarps(const Launch& launch) {
  const auto& sm = *launch.occupancy;
  double blocks = 1.0 * launch.grid[0] * launch.grid[1] * launch.grid[2] / testedDevice().multiprocessors;
  return sm.warpsPerSm * std::min(blocks / sm.blocksPerSm, 1.0);
}

static void checkOccupancyIsLow(const Launch& launch) {
  double occupancy = residentWarps(launch) / launch.occupancy->maxWarpsPerSm;
  CHECK_LIMIT("few-warps", atMost(occupancy, 0.2501),
              "{} fills {:.0f}% of the warp slots, and may fill 25%; launch fewer threads", launch.kernel,
              100 * occupancy);
}

static void checkBytesInFlight(const Launch& launch) {
  double bytesPerWarp = 1.0 * launch.counters.globalLoadBytes / std::max<std::uint64_t>(launch.counters.loadWaits, 1);
  double inFlight = residentWarps(launch) * bytesPerWarp;
  double needed = leastGain * launch.occupancy->maxWarpsPerSm * launch.warpSize * sizeof(float);
  CHECK_LIMIT(
      "bytes-in-flight", atLeast(inFlight, needed),
      "an SM has only {:.0f} bytes in flight, and this lab needs {:.0f}. It has {:.0f} warps, "
      "and each thread loads {:.0f} bytes before it must wait, on average. Start more loads before the first store, "
      "also for leftover elements",
      inFlight, needed, residentWarps(launch), bytesPerWarp / launch.warpSize);
}

TEST_CASE("scales arrays of any length") {
  for (int n : sizes({4096, 1, 33, 63, 2047, 2049, 20'011})) checkScale(n);
}

TEST_CASE("keeps many bytes in flight with few warps") {
  // 32 elements for each thread that is allowed, so that batches of 8, 16 or 32 come out even. Otherwise a plain loop
  // for the last elements, which costs nothing on a large array, would make most of the waits on this small one.
  auto device = testedDevice();
  auto run = checkScale(device.multiprocessors * device.maxThreadsPerMultiprocessor / 4 * 32 + 3);
  if (run.launches.empty()) return;
  if (!std::ranges::all_of(run.launches, [](const Launch& one) { return one.occupancy.has_value(); })) return;
  for (const Launch& launch : run.launches) checkOccupancyIsLow(launch);
  checkBytesInFlight(std::ranges::max(run.launches, {}, [](const Launch& one) { return one.counters.bytesRead; }));
}

BENCHMARK("2^27 floats") {
  constexpr int n = 1 << 27;
  measure({.bytes = 2.0 * n * sizeof(float)}, [] { checkScale(n); });
}

SIMULATED_BENCHMARK("2^24 floats") {
  constexpr int n = 1 << 24;
  measure({.bytes = 2.0 * n * sizeof(float)}, [] { checkScale(n); });
}
