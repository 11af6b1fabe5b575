#include <harness/test.h>

#include <algorithm>

#include "lab.h"

// Tiny blocks reach 50% at best, and the starter 6%. Honest kernels reach 100%, or 67% with 1024 threads on some GPUs.
constexpr double leastOccupancy = 0.6;

static bool fits(int blocks, Sm sm, Block block) {
  int warps = blocks * ((block.threads + sm.warpSize - 1) / sm.warpSize);
  return blocks <= sm.maxBlocks && warps <= sm.maxWarps &&
         warps * sm.warpSize * block.registersPerThread <= sm.registers && blocks * block.sharedBytes <= sm.sharedBytes;
}

static void checkResidentBlocks(Block block) {
  constexpr Sm wide{64, 32, 32, 131'072, 64 << 10}, large{32, 64, 32, 65'536, 228 << 10};
  Sm other{32 << arbitraryInt(0, 1), arbitraryInt(32, 64), arbitraryInt(8, 32), arbitraryInt(8, 32) << 12,
           arbitraryInt(48, 256) << 10};
  // Only its slots for blocks ever limit this one. Their number comes from the seed, so a table of answers fails.
  Sm roomy{32, 4096, randomInt(1, 32), 1 << 24, 1 << 24};
  for (Sm sm : {large, wide, other, roomy}) {
    int blocks = 0;
    while (fits(blocks + 1, sm, block)) ++blocks;
    int answer = CALL(residentBlocks, sm, block).value;
    if (answer == blocks) continue;
    FAIL_BECAUSE(
        "the answer should be {}, and not {}. A block has {} threads, {} registers a thread and {} bytes of shared "
        "memory. The SM has room for {} warps of {} lanes, {} blocks, {} registers and {} bytes",
        blocks, answer, block.threads, block.registersPerThread, block.sharedBytes, sm.maxWarps, sm.warpSize,
        sm.maxBlocks, sm.registers, sm.sharedBytes);
  }
}

static Observed checkWindowSums(int n) {
  auto in = randomVector<float>(n, wholeNumbers(1, 1000));
  auto out = outputVector<float>(n);
  auto run = CALL(windowSums, in, out, n);
  checkEqual(out, [&](int i) {
    double sum = 0;
    for (int j = std::max(i - radius, 0); j <= std::min(i + radius, n - 1); ++j) sum += in[j];
    return sum;
  });
  return run;
}

// Blocks of 512 threads fill an H100 even with the starter's tile, which is then 11 or more times what they store. An
// honest tile is about what they store, or 4 times this estimate if each store is a float4.
static void checkTileIsUsed(const gpulab::report::Launch& launch) {
  constexpr std::uint64_t harmlessBytes = 16 << 10, mostSlack = 8;
  std::uint64_t blocks = std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
  std::uint64_t stored = launch.counters.sharedStoreRequests * launch.warpSize * sizeof(float) / blocks;
  std::uint64_t declared = launch.occupancy->sharedBytesPerBlock;
  CHECK_LIMIT("tile-is-used", atMost(declared, std::max(harmlessBytes, mostSlack * stored)),
              "each block takes {} bytes of shared memory and uses "
              "few of them. On a GPU with less, that would be the limit; declare only what a block needs",
              declared);
}

TEST_CASE("counts blocks that are limited by slots") {
  for (int threads : sizes({256, 1024, 1, 31, 33, 63, 65, 257})) checkResidentBlocks({threads, 16, 4});
}

TEST_CASE("counts blocks that are limited by registers") {
  for (int threads : sizes({256, 65, 200, 1024})) checkResidentBlocks({threads, arbitraryInt(65, 255), 4});
}

TEST_CASE("counts blocks that are limited by shared memory, or use none") {
  for (int bytes : sizes({32 << 10, 20'011, 100 << 10, 0})) checkResidentBlocks({128, 16, bytes});
}

TEST_CASE("sums the windows of arrays of any length") {
  for (int n : sizes({1024, 1, 9, 31, 33, 63, 65, 255, 257, 1025})) checkWindowSums(n);
}

TEST_CASE("keeps the SMs well occupied") {
  auto run = checkWindowSums(50'021);
  if (run.launches.empty()) return;
  auto launch = std::ranges::max(run.launches, {}, [](const auto& one) { return one.counters.bytesWritten; });
  if (!launch.occupancy)
    return leaveUnchecked(gpulab::phrase("left unchecked: occupancy, since the kernel has no profile"));
  const auto& sm = *launch.occupancy;
  CHECK_LIMIT("occupancy", atLeast(sm.warpsPerSm, leastOccupancy * sm.maxWarpsPerSm),
              "{} fills only {} of an SM's {} warp slots, and this lab needs {:.0f}%. The SM holds {} "
              "blocks, each with {} bytes of shared memory; `gpulab profile occupancy` names the limit",
              launch.kernel, sm.warpsPerSm, sm.maxWarpsPerSm, 100 * leastOccupancy, sm.blocksPerSm,
              sm.sharedBytesPerBlock);
  checkTileIsUsed(launch);
}

BENCHMARK("2^26 floats") {
  constexpr int n = 1 << 26;
  measure({.bytes = 2.0 * n * sizeof(float)}, [] { checkWindowSums(n); });
}

SIMULATED_BENCHMARK("2^24 floats") {
  constexpr int n = 1 << 24;
  measure({.bytes = 2.0 * n * sizeof(float)}, [] { checkWindowSums(n); });
}
